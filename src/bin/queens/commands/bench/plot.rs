//! Draws a plot as SVG. It brings its own white ground, so it reads the same on a dark page.

use std::error::Error;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::{Axis, Scale};
use crate::sheet::three_digits;

const CHART_SIZE: (u32, u32) = (720, 500);
const LEGEND_LINE: i32 = 24;
const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
const GREY: RGBColor = RGBColor(0x77, 0x77, 0x77);
const GRID: RGBColor = RGBColor(0xe4, 0xe4, 0xe4);
/// With the shapes of [`marker`] they tell 30 series apart.
const COLOURS: [RGBColor; 10] = [
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x44, 0x44, 0x44),
    RGBColor(0x99, 0x99, 0x33),
    RGBColor(0x88, 0x22, 0x55),
    RGBColor(0x66, 0x55, 0xcc),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;

pub struct Plot {
    pub title: &'static str,
    /// Each axis has a title, and a scale that is fitted to the points.
    pub x: (&'static str, Scale),
    pub y: (&'static str, Scale),
    pub series: Vec<Series>,
}

pub struct Series {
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
    /// One series for each label, in the order in which the labels first appear.
    pub fn gather(mark: Mark, points: impl Iterator<Item = (String, (f64, f64))>) -> Vec<Series> {
        let mut all: Vec<Series> = Vec::new();
        for (label, point) in points {
            match all.iter_mut().find(|series| series.label == label) {
                Some(series) => series.points.push(point),
                None => all.push(Series { label, mark, points: vec![point] }),
            }
        }
        all
    }
}

impl Plot {
    pub fn to_svg(&self, subtitle: &str) -> Result<String, Box<dyn Error>> {
        let longest = self.series.iter().map(|series| series.label.chars().count()).max();
        let legend_width = 60 + 8 * longest.unwrap_or(0) as u32;
        let mut svg = String::new();
        {
            let size = (CHART_SIZE.0 + legend_width, CHART_SIZE.1);
            let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
            page.fill(&WHITE)?;
            page.draw_text(self.title, &font(24), (20, 26))?;
            page.draw_text(subtitle, &font(15).color(&GREY), (20, 50))?;
            let (chart, legend) = page.margin(70, 10, 10, 0).split_horizontally(CHART_SIZE.0 - 10);
            self.draw(&chart, &legend)?;
            page.present()?;
        }
        Ok(svg)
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
        for (index, series) in self.series.iter().enumerate() {
            // The fast methods come last, so counting from the end keeps their look in every plot.
            let look = count - 1 - index;
            let line = 12 + LEGEND_LINE * index as i32;
            legend.draw_text(&series.label, &font(17), (50, line))?;
            if series.mark == Mark::Bar {
                legend.draw(&Rectangle::new(
                    [(22, line - 7), (42, line + 7)],
                    colour(look).filled(),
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

fn bar(area: &Area, look: usize, corners: [(i32, i32); 2], value: f64) -> Drawn {
    let [(left, _), (right, top)] = corners;
    area.draw(&Rectangle::new(corners, colour(look).filled()))?;
    let style = font(16).pos(Pos::new(HPos::Center, VPos::Center));
    let label = format!("{}×", three_digits(value));
    Ok(area.draw_text(&label, &style, ((left + right) / 2, top - 11))?)
}

fn path(area: &Area, mark: Mark, look: usize, line: &[(i32, i32)], dots: &[(i32, i32)]) -> Drawn {
    if mark == Mark::Guide {
        let dashes = plotters::element::DashedPathElement::new(line.to_vec(), 6, 5, GREY);
        return Ok(area.draw(&dashes)?);
    }
    area.draw(&PathElement::new(line, colour(look).stroke_width(2)))?;
    dots.iter().try_for_each(|&centre| marker(area, look, centre))
}

fn marker(area: &Area, look: usize, (x, y): (i32, i32)) -> Drawn {
    let style = colour(look).filled();
    Ok(match look % 3 {
        0 => area.draw(&Circle::new((x, y), 4, style)),
        1 => area.draw(&Rectangle::new([(x - 4, y - 4), (x + 4, y + 4)], style)),
        _ => area.draw(&TriangleMarker::new((x, y), 6, style)),
    }?)
}

fn colour(look: usize) -> RGBColor {
    COLOURS[look % COLOURS.len()]
}

fn font(size: u32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK).pos(Pos::new(HPos::Left, VPos::Center))
}
