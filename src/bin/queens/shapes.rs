//! SVG paths of what stands on a square, from its top left corner and with a side of 1.

/// It is a path, because fonts differ in their chess glyphs.
pub const CROWN: &str = "M.25 .7L.12 .28 .36 .5 .5 .16 .64 .5 .88 .28 .75 .7ZM.25 .75H.75V.85H.25Z";
/// The two strokes that mark a blocked square.
pub const CROSS: &str = "m.3 .3l.4 .4m0-.4l-.4 .4";
