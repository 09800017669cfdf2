use super::ColourSplit;
use super::geometry::*;
pub fn suffix_rows(plan: &ColourSplit, class: usize, colour: usize) -> usize {
    let _ = (plan, class, colour);
    std::env::var("SUF").map_or(4, |s| s.parse().unwrap())
}
pub fn queens(plan: &ColourSplit, class: usize, colour: usize, columns: usize) -> usize {
    let black = plan.classes[class].black[columns];
    if colour == BLACK { black } else { plan.geometry.width(columns) - black }
}
