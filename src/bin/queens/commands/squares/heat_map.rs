//! The counts of the squares, as an SVG heat map.

use std::ops::RangeInclusive;

use queens::{Board, Square, SquareCounts};

use crate::human;
use crate::shapes::{CROSS, CROWN};

/// Lengths are in pixels.
const SIDE: usize = 40;
const MARGIN: usize = 32;
const TOP: usize = 56;
const LEGEND_WIDTH: usize = 320;
const LEGEND_STEPS: usize = 16;

/// A square shows its count up to this many solutions in all, and beyond that its share of them.
const MOST_SHOWN: u128 = 99_999;
/// The colours of the least and the greatest count.
const PALE: [f64; 3] = [255.0, 237.0, 190.0];
const DEEP: [f64; 3] = [128.0, 15.0, 30.0];

/// The first of the rows of `counts` is the board's `first_row`.
pub fn draw(board: &Board, first_row: usize, counts: &SquareCounts) -> String {
    let (size, total) = (board.size(), counts.solutions);
    let squares = || {
        (first_row..).zip(&counts.rows).flat_map(|(row, counts)| {
            (0..).zip(counts).map(move |(column, &count)| (Square { row, column }, count))
        })
    };
    // A fixed queen is in every solution, and would leave all other squares pale.
    let is_fixed = |square| board.queens().any(|queen| queen == square);
    let heated = || squares().filter(|&(at, count)| count > 0 && !is_fixed(at)).map(|cell| cell.1);
    let scale = heated().min().zip(heated().max()).map(|(least, most)| least..=most);

    let bottom = TOP + counts.rows.len() * SIDE;
    let (width, height) = (2 * MARGIN + LEGEND_WIDTH.max(size * SIDE), bottom + 88);
    let title = format!("{size} × {size}, {}", human::plural(total, "solution"));
    let mut parts = vec![
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="11" text-anchor="middle">
<title>Where the queens stand: {title}</title>
<rect width="{width}" height="{height}" fill="#fff"/>"##
        ),
        text([MARGIN, 24], r#" text-anchor="start" font-size="14""#, title),
    ];
    let middle = |start: usize, line: usize| start + line * SIDE + SIDE / 2;
    parts.extend((0..size).map(|column| text([middle(MARGIN, column), TOP - 6], "", column + 1)));
    for line in 0..counts.rows.len() {
        parts.push(text([MARGIN / 2, middle(TOP, line) + 4], "", first_row + line + 1));
    }
    for (square, count) in squares() {
        let heat = scale.as_ref().filter(|_| count > 0 && !is_fixed(square));
        let heat = heat.map(|scale| heat_of(count, scale));
        let sign = if is_fixed(square) {
            format!(r##"<path transform="scale({SIDE})" d="{CROWN}"/>"##)
        } else if board.blocked().any(|blocked| blocked == square) {
            format!(
                r##"<path transform="scale({SIDE})" stroke="#777" stroke-width=".05" d="{CROSS}"/>"##
            )
        } else {
            let ink = if heat > Some(0.55) { r##" fill="#fff""## } else { "" };
            text([SIDE / 2, SIDE / 2 + 4], ink, label(count, total))
        };
        parts.push(format!(
            r##"<g transform="translate({} {})"><title>{square}: {count}</title><rect width="{SIDE}" height="{SIDE}" fill="{}" stroke="#fff"/>{sign}</g>"##,
            MARGIN + square.column * SIDE,
            TOP + (square.row - first_row) * SIDE,
            heat.map_or("#eee".into(), colour),
        ));
    }
    parts.extend(scale.map(|scale| legend(bottom + 16, &scale, total)));
    parts.join("\n") + "\n</svg>\n"
}

fn legend(top: usize, scale: &RangeInclusive<u128>, total: u128) -> String {
    let step = |step: usize| {
        let (width, heat) = (LEGEND_WIDTH / LEGEND_STEPS, step as f64 / (LEGEND_STEPS - 1) as f64);
        let fill = colour(if scale.start() == scale.end() { 0.0 } else { heat });
        let x = MARGIN + step * width;
        format!(r#"<rect x="{x}" y="{top}" width="{width}" height="14" fill="{fill}"/>"#)
    };
    let shares = if total > MOST_SHOWN { ", labelled as a share" } else { "" };
    let caption = format!("solutions with a queen on the square{shares}");
    let (start, end) = (r#" text-anchor="start""#, r#" text-anchor="end""#);
    String::from_iter((0..LEGEND_STEPS).map(step))
        + &text([MARGIN, top + 28], start, scale.start())
        + &text([MARGIN + LEGEND_WIDTH, top + 28], end, scale.end())
        + &text([MARGIN, top + 48], start, caption)
}

fn label(count: u128, total: u128) -> String {
    if total <= MOST_SHOWN || count == 0 {
        return count.to_string();
    }
    format!("{:.1}%", 100.0 * count as f64 / total as f64)
}

/// From 0 to 1.
fn heat_of(count: u128, scale: &RangeInclusive<u128>) -> f64 {
    (count - scale.start()) as f64 / (scale.end() - scale.start()).max(1) as f64
}

fn colour(heat: f64) -> String {
    let [red, green, blue] = [0, 1, 2].map(|at| (PALE[at] + heat * (DEEP[at] - PALE[at])) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn text([x, y]: [usize; 2], attributes: &str, words: impl std::fmt::Display) -> String {
    format!(r#"<text x="{x}" y="{y}"{attributes}>{words}</text>"#)
}
