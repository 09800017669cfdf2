//! A sheet of boards, as SVG.

use std::io::{self, BufWriter, Write};

use queens::{Board, Solution, Square};

use crate::failure::{Failure, Outcome};
use crate::shapes::{CROSS, CROWN};

/// The most boards on a sheet without `--limit`, and with it.
const UNASKED_BOARDS: usize = 500;
const MOST_BOARDS: usize = 10_000;

/// Lengths are in squares, each this many pixels wide.
const PIXELS: usize = 24;
/// Older viewers know only `xlink:href`.
const BOARD: &str = r##"href="#board" xlink:href="#board""##;
const QUEEN: &str = r##"href="#queen" xlink:href="#queen""##;

/// The sheet's size comes first in the file, so all its boards are collected before it is written.
pub fn write(
    board: &Board,
    solutions: impl Iterator<Item = Solution>,
    limit: Option<usize>,
) -> Outcome {
    let most = if limit.is_some() { MOST_BOARDS } else { UNASKED_BOARDS };
    let solutions: Vec<Solution> = solutions.take(most + 1).collect();
    if solutions.len() > most {
        return Err(Failure::usage(format_args!(
            "there are over {most} solutions for one sheet; give a --limit of at most {MOST_BOARDS}"
        )));
    }
    let mut out = BufWriter::new(io::stdout().lock());
    sheet(&mut out, board, &solutions)?;
    Ok(out.flush()?)
}

fn sheet(out: &mut impl Write, board: &Board, solutions: &[Solution]) -> io::Result<()> {
    let (size, count) = (board.size(), solutions.len());
    let across = (1..).find(|across| across * across >= count).unwrap_or(1);
    // Each board has a margin at its left, and its number below.
    let (step_x, step_y) = (size + 1, size + 2);
    let (width, height) = (across * step_x + 1, count.div_ceil(across) * step_y + 1);
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{}" height="{}" viewBox="0 0 {width} {height}">
<title>Solutions of the {size} × {size} board</title>
<rect width="{width}" height="{height}" fill="#fff"/>
<defs>
<path id="queen" d="{CROWN}"/>
<g id="board">
<rect width="{size}" height="{size}" fill="#f4e4c1" stroke="#6b5236" stroke-width=".12" paint-order="stroke"/>"##,
        width * PIXELS,
        height * PIXELS,
    )?;
    let squares = (0..size).flat_map(|row| (0..size).map(move |column| Square { row, column }));
    let dark = squares.filter(|square| (square.row + square.column) % 2 == 1);
    writeln!(out, r##"<path fill="#c9a274" d="{}"/>"##, path(dark, "h1v1h-1z"))?;
    let crosses = path(board.blocked(), CROSS);
    writeln!(out, r##"<path stroke="#6b5236" stroke-width=".07" d="{crosses}"/></g></defs>"##)?;

    let fixed: Vec<Square> = board.queens().collect();
    for (index, solution) in solutions.iter().enumerate() {
        let (x, y) = (index % across * step_x + 1, index / across * step_y + 1);
        write!(out, r#"<g transform="translate({x} {y})"><use {BOARD}/>"#)?;
        for queen in solution.queens() {
            let fill = if fixed.contains(&queen) { r##" fill="#b3261e""## } else { "" };
            write!(out, r#"<use {QUEEN} x="{}" y="{}"{fill}/>"#, queen.column, queen.row)?;
        }
        // Some viewers round a font's size, so the text is set large and scaled down.
        writeln!(
            out,
            r#"<text transform="translate({} {size}) scale(.05)" y="18" font-family="sans-serif" font-size="13" text-anchor="middle">{}</text></g>"#,
            size as f64 / 2.0,
            index + 1
        )?;
    }
    writeln!(out, "</svg>")
}

/// Path data that draws `shape` from the top left corner of each square.
fn path(squares: impl Iterator<Item = Square>, shape: &str) -> String {
    squares.map(|Square { row, column }| format!("M{column} {row}{shape}")).collect()
}
