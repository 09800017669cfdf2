//! Counts that others have published, to compare a computed count with. No method reads them.
//!
//! The sequences are from the [On-Line Encyclopedia of Integer Sequences](https://oeis.org).
//!
//! ```
//! assert_eq!(queens::published::solutions(10), Some(queens::count(10)?));
//! # Ok::<(), queens::Error>(())
//! ```

/// Q(n), from A000170: n = 0 to 27.
pub fn solutions(n: usize) -> Option<u128> {
    A000170.get(n).copied()
}

/// Q(n) as reported in 2026, beyond the published sequence: Q(28) by both
/// `peterallenwebb/pnqueens` and `SergeyChere/colorsplit-nqueens`, and Q(29) by the first alone.
pub fn reported_solutions(n: usize) -> Option<u128> {
    match n {
        28 => Some(2_564_269_152_506_723_832),
        29 => Some(28_898_919_943_828_158_328),
        _ => None,
    }
}

/// The solutions up to rotation and reflection, from A002562: n = 1 to 27.
pub fn unique(n: usize) -> Option<u128> {
    A002562.get(n.checked_sub(1)?).copied()
}

/// The solutions that a half turn leaves unchanged, from A032522: n = 1 to 32.
pub fn half_turn(n: usize) -> Option<u128> {
    A032522.get(n.checked_sub(1)?).copied()
}

/// The solutions that a quarter turn leaves unchanged, from A033148: n = 0 to 32.
pub fn quarter_turn(n: usize) -> Option<u128> {
    A033148.get(n).copied()
}

/// From n = 0.
const A000170: [u128; 28] = [
    1,
    1,
    0,
    0,
    2,
    10,
    4,
    40,
    92,
    352,
    724,
    2680,
    14_200,
    73_712,
    365_596,
    2_279_184,
    14_772_512,
    95_815_104,
    666_090_624,
    4_968_057_848,
    39_029_188_884,
    314_666_222_712,
    2_691_008_701_644,
    24_233_937_684_440,
    227_514_171_973_736,
    2_207_893_435_808_352,
    22_317_699_616_364_044,
    234_907_967_154_122_528,
];

/// From n = 1.
const A002562: [u128; 27] = [
    1,
    0,
    0,
    1,
    2,
    1,
    6,
    12,
    46,
    92,
    341,
    1787,
    9233,
    45_752,
    285_053,
    1_846_955,
    11_977_939,
    83_263_591,
    621_012_754,
    4_878_666_808,
    39_333_324_973,
    336_376_244_042,
    3_029_242_658_210,
    28_439_272_956_934,
    275_986_683_743_434,
    2_789_712_466_510_289,
    29_363_495_934_315_694,
];

/// From n = 1.
const A032522: [u128; 32] = [
    1,
    0,
    0,
    2,
    2,
    4,
    8,
    4,
    16,
    12,
    48,
    80,
    136,
    420,
    1240,
    3000,
    8152,
    18_104,
    44_184,
    144_620,
    375_664,
    1_250_692,
    3_581_240,
    11_675_080,
    34_132_592,
    115_718_268,
    320_403_024,
    1_250_901_440,
    3_600_075_088,
    14_589_438_024,
    43_266_334_696,
    181_254_386_312,
];

/// From n = 0.
const A033148: [u128; 33] = [
    1, 1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128, 0, 0, 480, 704, 0, 0, 3328, 3264, 0,
    0, 32_896, 43_776, 0, 0, 406_784,
];
