//! A table that is written a row at a time, for people or for programs.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use crate::human;

const TERMINAL_WIDTH: usize = 80;
/// Between the columns of a text.
const GAP: &str = "  ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Text,
    Markdown,
    Csv,
    Json,
}

/// A column of a table whose rows are `R`s.
pub struct Column<R> {
    /// The name in CSV and JSON.
    key: &'static str,
    /// The heading in text and Markdown, which leave out a column that has none.
    title: Option<&'static str>,
    width: usize,
    left_aligned: bool,
    cell: fn(&R) -> Option<Cell>,
}

impl<R> Column<R> {
    /// A column for programs only, unless it is then [`shown`](Column::shown).
    pub fn new(key: &'static str, cell: fn(&R) -> Option<Cell>) -> Self {
        Column { key, title: None, width: 0, left_aligned: false, cell }
    }

    /// Rows are printed before the later ones are known, so the width is given in advance.
    pub fn shown(self, title: &'static str, width: usize) -> Self {
        Column { title: Some(title), width: width.max(title.chars().count()), ..self }
    }

    pub fn left_aligned(self) -> Self {
        Column { left_aligned: true, ..self }
    }

    fn pad(&self, text: &str) -> String {
        let width = self.width;
        if self.left_aligned { format!("{text:<width$}") } else { format!("{text:>width$}") }
    }
}

/// Takes out one group of columns after another, named by their keys, until the text fits a
/// terminal.
pub fn narrow<R>(columns: &mut Vec<Column<R>>, groups: &[&[&str]]) {
    for keys in groups {
        let shown = columns.iter().filter(|column| column.title.is_some());
        let line = Vec::from_iter(shown.map(|column| column.pad(""))).join(GAP);
        if line.len() > TERMINAL_WIDTH {
            columns.retain(|column| !keys.contains(&column.key));
        }
    }
}

pub enum Cell {
    Name(String),
    Number(usize),
    /// A string in JSON, since a large count does not survive a float.
    Count(u128),
    Seconds(f64),
    Ratio(f64),
    Points(f64),
    /// A percentage for people, a fraction for programs.
    Share(f64),
    Verdict(bool),
    /// For JSON alone.
    Json(Value),
}

impl Cell {
    fn for_people(self) -> String {
        match self {
            Cell::Name(name) => name,
            Cell::Number(number) => number.to_string(),
            Cell::Count(count) => count.to_string(),
            Cell::Seconds(seconds) => human::time(seconds),
            Cell::Ratio(ratio) => format!("{}×", three_digits(ratio)),
            Cell::Points(points) => three_digits(points),
            Cell::Share(share) => format!("{:.0}%", 100.0 * share),
            Cell::Verdict(verdict) => if verdict { "yes" } else { "NO" }.into(),
            Cell::Json(value) => value.to_string(),
        }
    }

    fn for_programs(self) -> Value {
        match self {
            Cell::Name(name) => json!(name),
            Cell::Number(number) => json!(number),
            Cell::Count(count) => json!(count.to_string()),
            Cell::Seconds(value)
            | Cell::Ratio(value)
            | Cell::Points(value)
            | Cell::Share(value) => json!(value),
            Cell::Verdict(verdict) => json!(verdict),
            Cell::Json(value) => value,
        }
    }
}

/// `value` to three significant digits, or as a whole number if it has more.
pub fn three_digits(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}

pub struct Sheet<'a, R, W> {
    columns: &'a [Column<R>],
    layout: Layout,
    out: W,
    has_rows: bool,
}

impl<'a, R, W: Write> Sheet<'a, R, W> {
    /// Writes the heading.
    pub fn begin(columns: &'a [Column<R>], layout: Layout, out: W) -> io::Result<Self> {
        let mut sheet = Sheet { columns, layout, out, has_rows: false };
        match layout {
            Layout::Text | Layout::Markdown => {
                sheet.write_line(|column| column.title.unwrap_or_default().into())?
            }
            Layout::Csv => sheet.write_record(|column| column.key.into())?,
            Layout::Json => write!(sheet.out, "[")?,
        }
        if layout == Layout::Markdown {
            sheet.write_line(|column| {
                let rule = "-".repeat(column.width.max(2) - 1);
                if column.left_aligned { format!(":{rule}") } else { format!("{rule}:") }
            })?;
        }
        Ok(sheet)
    }

    pub fn add(&mut self, row: &R) -> io::Result<()> {
        let value = |column: &Column<R>| (column.cell)(row).map_or(Value::Null, Cell::for_programs);
        match self.layout {
            Layout::Text | Layout::Markdown => {
                self.write_line(|column| (column.cell)(row).map_or("-".into(), Cell::for_people))?
            }
            Layout::Csv => self.write_record(|column| match value(column) {
                Value::Null => String::new(),
                // A spreadsheet would take such a name for a formula.
                Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
                    format!("'{text}")
                }
                Value::String(text) => text,
                other => other.to_string(),
            })?,
            Layout::Json => {
                let fields = self.columns.iter().map(|column| (column.key.into(), value(column)));
                let object = Value::Object(Map::from_iter(fields));
                write!(self.out, "{}\n{object}", if self.has_rows { "," } else { "" })?;
            }
        }
        self.has_rows = true;
        self.out.flush()
    }

    pub fn end(mut self) -> io::Result<()> {
        if self.layout == Layout::Json {
            writeln!(self.out, "\n]")?;
        }
        Ok(())
    }

    fn write_line(&mut self, text: impl Fn(&Column<R>) -> String) -> io::Result<()> {
        let shown = self.columns.iter().filter(|column| column.title.is_some());
        let texts: Vec<String> = shown.map(|column| column.pad(&text(column))).collect();
        match self.layout {
            Layout::Markdown => writeln!(self.out, "| {} |", texts.join(" | ")),
            _ => writeln!(self.out, "{}", texts.join(GAP).trim_end()),
        }
    }

    fn write_record(&mut self, field: impl Fn(&Column<R>) -> String) -> io::Result<()> {
        // Only `flush` reaches `out`, and it keeps the kind of an error such as a closed pipe.
        let mut writer = csv::Writer::from_writer(&mut self.out);
        writer.write_record(self.columns.iter().map(field))?;
        writer.flush()
    }
}
