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

pub fn heavier_colour(plan: &ColourSplit, class: usize) -> usize {
    let [even, odd] = plan.classes[class].black;
    if 2 * (even + odd) > plan.geometry.size { BLACK } else { WHITE }
}
pub fn sparse_colour(plan: &ColourSplit, class: usize) -> Option<usize> {
    static T: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    let t = *T.get_or_init(|| std::env::var("EX").map_or(6, |s| s.parse().unwrap()));
    let colour = heavier_colour(plan, class);
    let [lanes, tree] = [EVEN, ODD].map(|columns| queens(plan, class, colour, columns));
    (tree >= 4 && 2 * (lanes + tree) >= plan.geometry.size + t).then_some(colour)
}
