//! What all charts share. Each brings its own white ground, so it reads the same on a dark page.

use std::error::Error;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
pub const GREY: RGBColor = RGBColor(0x77, 0x77, 0x77);

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn = Result<(), Box<dyn Error>>;

/// An SVG page of this size in pixels. `draw` fills what is left below the headings.
pub fn page(
    size: (u32, u32),
    [title, subtitle]: [&str; 2],
    draw: impl FnOnce(&Area) -> Drawn,
) -> Result<String, Box<dyn Error>> {
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        page.draw_text(title, &font(24), (20, 26))?;
        page.draw_text(subtitle, &font(15).color(&GREY), (20, 50))?;
        draw(&page.margin(70, 10, 10, 0))?;
        page.present()?;
    }
    Ok(svg)
}

pub fn font(size: u32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK).pos(Pos::new(HPos::Left, VPos::Center))
}
