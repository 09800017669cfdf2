//! How a series is drawn. A method has a colour of its own, the same in every plot.

use plotters::style::RGBColor;
use queens::Method;

/// From the fastest method down, so that those get the colours that differ most.
const OF_METHODS: [u32; Method::ALL.len()] = [
    0xd55e00, 0x0072b2, 0x009e73, 0xcc79a7, 0xe6b800, 0x56b4e9, 0x999999, 0x7f9922, 0x882255,
    0x7755dd, 0x8c5a2b, 0x004d4d,
];
/// For peers and GPUs, in the order of their appearance.
const OF_OTHERS: [u32; 5] = [0x222222, 0xe0218a, 0x22bb22, 0x2222cc, 0xaa00cc];

#[derive(Clone, Copy)]
pub struct Style {
    pub colour: RGBColor,
    /// Picks the marker.
    pub shape: usize,
    /// An earlier series has the same program, as on fewer threads.
    pub is_repeat: bool,
}

/// The styles of the series that show these programs.
pub fn styles(programs: &[&str]) -> Vec<Style> {
    let mut others = Vec::new();
    let mut style = |(index, program): (usize, _)| {
        let method = Method::ALL.iter().rev().position(|method| method.name() == program);
        if method.is_none() && !others.contains(&program) {
            others.push(program);
        }
        let shape = method.or(others.iter().position(|&other| other == program)).unwrap_or(0);
        let palette = if method.is_some() { &OF_METHODS[..] } else { &OF_OTHERS };
        let [_, red, green, blue] = palette[shape % palette.len()].to_be_bytes();
        let is_repeat = programs[..index].contains(&program);
        Style { colour: RGBColor(red, green, blue), shape, is_repeat }
    };
    programs.iter().copied().enumerate().map(&mut style).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_method_has_one_colour_in_any_company_and_shares_it_with_nothing() {
        let colours = |names: &[&str]| Vec::from_iter(styles(names).iter().map(|own| own.colour));
        let mut names = Vec::from_iter(Method::ALL.iter().map(|method| method.name()));
        for (name, colour) in names.iter().zip(colours(&names)) {
            assert_eq!(
                colours(&["peer", name, "other", name])[1..].iter().step_by(2).collect::<Vec<_>>(),
                [&colour; 2]
            );
        }
        names.extend(["a", "b", "c", "d", "e"]);
        assert_eq!(HashSet::<_>::from_iter(colours(&names)).len(), names.len());
    }
}
