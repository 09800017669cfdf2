//! Saved scores as a bar chart. It is published apart from any notes, so it bears its own remarks.

use std::error::Error;

use plotters::prelude::*;

use super::compare::Row;
use crate::chart::{self, Area, Drawn, GREY, font};
use crate::human;
use crate::sheet::three_digits;

/// Lengths are in pixels.
const WIDTH: u32 = 900;
const LEFT: i32 = 10;
const LONGEST_BAR: f64 = 600.0;
const ROW_HEIGHT: i32 = 80;
/// A longer line of text would run off the page.
const MOST_SIGNS: usize = 100;

const STEADY: RGBColor = RGBColor(0x56, 0xb4, 0xe9);
const NOISY: RGBColor = RGBColor(0xe6, 0x9f, 0x00);

/// There must be a row.
pub fn draw(rows: &[Row]) -> Result<String, Box<dyn Error>> {
    let title = format!("queens score, workload {}: more is faster", rows[0].saved.version);
    let subtitle = "A point is a billionth of Q(27) in a second. A whisker is as long as the spread \
                    of the runs.";
    let most = rows.iter().map(|row| whisker(row)[1]).fold(0.0, f64::max);
    let height = 80 + ROW_HEIGHT as u32 * rows.len() as u32;
    chart::page((WIDTH, height), [&title, subtitle], |area| {
        let tops = (0..).map(|index| ROW_HEIGHT * index);
        tops.zip(rows).try_for_each(|(top, row)| draw_row(area, top, row, most))
    })
}

fn whisker(Row { saved, .. }: &Row) -> [f64; 2] {
    let half = saved.spread.unwrap_or(0.0) / 2.0;
    [(1.0 - half).max(0.0), 1.0 + half].map(|factor| factor * saved.score)
}

fn draw_row(area: &Area, top: i32, row: &Row, most: f64) -> Drawn {
    let Row { file, saved, .. } = row;
    area.draw_text(&shortened(&saved.engines()), &font(17), (LEFT, top + 12))?;
    let threads = human::plural(saved.threads, "thread");
    let mut details = vec![threads, format!("queens {}", saved.program_version())];
    details.extend(saved.remarks().map(String::from));
    details.push(file.clone());
    area.draw_text(&shortened(&details.join(", ")), &font(15).color(&GREY), (LEFT, top + 30))?;

    let x = |points: f64| LEFT + (points / most * LONGEST_BAR).round() as i32;
    let (middle, [low, high]) = (top + 53, whisker(row).map(x));
    let is_noisy = saved.is_noisy() == Some(true);
    let fill = if is_noisy { NOISY } else { STEADY }.filled();
    area.draw(&Rectangle::new([(LEFT, middle - 12), (x(saved.score), middle + 12)], fill))?;
    let mut label = three_digits(saved.score);
    if let Some(spread) = saved.spread {
        let caps = [low, high].map(|end| [(end, middle - 6), (end, middle + 6)]);
        for line in caps.into_iter().chain([[(low, middle), (high, middle)]]) {
            area.draw(&PathElement::new(line, BLACK))?;
        }
        label += &super::show_spread(spread);
    }
    Ok(area.draw_text(&label, &font(17), (high + 10, middle))?)
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(MOST_SIGNS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
