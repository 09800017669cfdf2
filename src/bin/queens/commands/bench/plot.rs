//! Draws a plot as SVG.

use std::error::Error;

use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::{Axis, Scale};
use super::style::{Style, styles};
use crate::chart::{self, Area, Drawn, GREY, font};
use crate::sheet::three_digits;

const CHART_SIZE: (u32, u32) = (720, 560);
const LEGEND_LINE: i32 = 24;
const GRID: RGBColor = RGBColor(0xe4, 0xe4, 0xe4);

pub struct Plot {
    pub title: &'static str,
    /// Each axis has a title, and a scale that is fitted to the points.
    pub x: (&'static str, Scale),
    pub y: (&'static str, Scale),
    pub series: Vec<Series>,
}

pub struct Series {
    /// What was timed, which decides the colour.
    program: String,
    label: String,
    mark: Mark,
    points: Vec<(f64, f64)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Line,
    /// A dashed line to compare the others with.
    Guide,
    Bar,
}

impl Series {
    /// One series for each label, in the order in which the labels first appear. A point comes with
    /// its program, and with what the label adds to that.
    pub fn gather<'a>(
        mark: Mark,
        points: impl Iterator<Item = (&'a str, Option<String>, (f64, f64))>,
    ) -> Vec<Series> {
        let mut all: Vec<Series> = Vec::new();
        for (program, detail, point) in points {
            let label = detail.map_or(program.into(), |detail| format!("{program}, {detail}"));
            match all.iter_mut().find(|series| series.label == label) {
                Some(series) => series.points.push(point),
                None => {
                    all.push(Series { program: program.into(), label, mark, points: vec![point] })
                }
            }
        }
        all
    }
}

impl Plot {
    pub fn to_svg(&self, subtitle: &str) -> Result<String, Box<dyn Error>> {
        let longest = self.series.iter().map(|series| series.label.chars().count()).max();
        let legend_width = 60 + 8 * longest.unwrap_or(0) as u32;
        let size = (CHART_SIZE.0 + legend_width, CHART_SIZE.1);
        chart::page(size, [self.title, subtitle], |area| {
            let (chart, legend) = area.split_horizontally(CHART_SIZE.0 - 10);
            self.draw(&chart, &legend)
        })
    }

    fn draw(&self, area: &Area, legend: &Area) -> Drawn {
        let ((x_title, x_scale), (y_title, y_scale)) = (&self.x, &self.y);
        let points = self.series.iter().flat_map(|series| &series.points);
        let x_axis = Axis::new(x_scale, points.clone().map(|&(x, _)| x));
        let y_axis = Axis::new(y_scale, points.map(|&(_, y)| y));
        let mut chart = ChartBuilder::on(area)
            .x_label_area_size(50)
            .y_label_area_size(80)
            .build_cartesian_2d(x_axis, y_axis)?;
        chart
            .configure_mesh()
            .bold_line_style(GRID)
            .light_line_style(TRANSPARENT)
            .axis_style(GREY)
            .label_style(font(16))
            .axis_desc_style(font(18))
            .x_desc(*x_title)
            .y_desc(*y_title)
            .draw()?;

        // Series are drawn in pixels, so that the legend's samples are drawn the same way.
        let (left, top) = area.get_base_pixel();
        let pixel = |point: &(f64, f64)| {
            let (x, y) = chart.backend_coord(point);
            (x - left, y - top)
        };
        let count = self.series.len();
        let styles = styles(&Vec::from_iter(self.series.iter().map(|series| &*series.program)));
        for (index, (series, look)) in self.series.iter().zip(styles).enumerate() {
            let line = 12 + LEGEND_LINE * index as i32;
            legend.draw_text(&series.label, &font(17), (50, line))?;
            if series.mark == Mark::Bar {
                legend.draw(&Rectangle::new(
                    [(22, line - 7), (42, line + 7)],
                    look.colour.filled(),
                ))?;
                let width = 0.7 / count as f64;
                for &(x, y) in &series.points {
                    let start = x - 0.35 + width * index as f64;
                    bar(area, look, [(start, 0.0), (start + width, y)].map(|at| pixel(&at)), y)?;
                }
            } else {
                let points: Vec<_> = series.points.iter().map(pixel).collect();
                path(area, series.mark, look, &points, &points)?;
                path(legend, series.mark, look, &[(16, line), (44, line)], &[(30, line)])?;
            }
        }
        Ok(())
    }
}

fn bar(area: &Area, look: Style, corners: [(i32, i32); 2], value: f64) -> Drawn {
    let [(left, _), (right, top)] = corners;
    area.draw(&Rectangle::new(corners, look.colour.filled()))?;
    let style = font(16).pos(Pos::new(HPos::Center, VPos::Center));
    let label = format!("{}×", three_digits(value));
    Ok(area.draw_text(&label, &style, ((left + right) / 2, top - 11))?)
}

fn path(area: &Area, mark: Mark, look: Style, line: &[(i32, i32)], dots: &[(i32, i32)]) -> Drawn {
    if mark == Mark::Guide {
        let dashes = DashedPathElement::new(line.to_vec(), 6, 5, GREY);
        return Ok(area.draw(&dashes)?);
    }
    let stroke = look.colour.stroke_width(2);
    if look.is_repeat {
        area.draw(&DashedPathElement::new(line.to_vec(), 5, 4, stroke))?;
    } else {
        area.draw(&PathElement::new(line, stroke))?;
    }
    dots.iter().try_for_each(|&centre| marker(area, look, centre))
}

fn marker(area: &Area, look: Style, (x, y): (i32, i32)) -> Drawn {
    let style = look.colour.filled();
    Ok(match look.shape % 3 {
        0 => area.draw(&Circle::new((x, y), 4, style)),
        1 => area.draw(&Rectangle::new([(x - 4, y - 4), (x + 4, y + 4)], style)),
        _ => area.draw(&TriangleMarker::new((x, y), 6, style)),
    }?)
}
