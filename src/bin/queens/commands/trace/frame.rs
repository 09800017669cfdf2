//! The picture of one step: the board, and beside it the fate of each row that was tried.

use queens::Square;

use super::walk::{Event, Line, Step, attack};
use crate::look::{Ink, Look};

pub const LEGEND: &str = "Attacked squares:  - row   \\ diagonal   / anti-diagonal";

impl Line {
    fn sign_and_name(self) -> (char, &'static str) {
        match self {
            Line::Row => ('-', "row"),
            Line::Diagonal => ('\\', "diagonal"),
            Line::AntiDiagonal => ('/', "anti-diagonal"),
        }
    }
}

/// A heading and one line a row. `solution` is the number of the solution that the step completes.
pub fn draw(
    number: usize,
    step: &Step,
    solution: Option<usize>,
    size: usize,
    look: Look,
) -> String {
    let column = step.column + 1;
    let action = match step.event {
        Event::Place(row) => format!("place queen {column} in row {}", row + 1),
        Event::Move(from, to) => {
            format!("move queen {column} from row {} to row {}", from + 1, to + 1)
        }
        Event::DeadEnd => format!("column {column} is a dead end"),
        Event::Back(row) => {
            format!("no safe row for queen {column} after row {}, so step back", row + 1)
        }
    };
    let mut text = match solution {
        Some(solution) => format!("Step {number}: {action}, which gives solution {solution}\n"),
        None => format!("Step {number}: {action}\n"),
    };
    for row in 0..size {
        let squares =
            look.row(row, (0..size).map(|column| sign(step, Square { row, column }, look)));
        text += &format!("{:2}  {squares}{}\n", row + 1, verdict(step, row));
    }
    text
}

fn sign(step: &Step, square: Square, look: Look) -> (char, Ink) {
    let current = square.column == step.column;
    match step.queens.get(square.column) {
        Some(&row) if row == square.row => {
            return (look.queen(), if current { Ink::Blue } else { Ink::Black });
        }
        Some(_) if !current => return (look.empty(), Ink::Grey),
        _ => {}
    }
    let to_the_left = &step.queens[..step.queens.len().min(square.column)];
    let tried = current && step.rejections.iter().any(|rejection| rejection.row == square.row);
    let sign = attack(to_the_left, square).map_or(look.empty(), |by| by.line.sign_and_name().0);
    (sign, if tried { Ink::Red } else { Ink::Grey })
}

fn verdict(step: &Step, row: usize) -> String {
    let square = Square { row, column: step.column };
    match step.rejections.iter().find(|rejection| rejection.row == row) {
        Some(by) => {
            format!("   {square} is on the {} of {}", by.line.sign_and_name().1, by.attacker)
        }
        None if step.queens.get(step.column) == Some(&row) => format!("   {square} is safe"),
        None => String::new(),
    }
}
