// What the shaders that turn lists into tables share.
//
// A table has a row of PARTNERS entries for each cell, that is for each wanted set of loose columns.
// Here bit i of a set of columns is line 2i or 2i + 1. A stem's list of up to `step.longest` placements
// cannot make an entry overflow.

const PARTNERS = 16u;

struct Stem {
    // Half the line of the row that it adds to the trunk.
    tip: u32,
    partners: u32,
    // For each partner a byte: half the lines of its two rows, the lower line first.
    ends: array<u32, PARTNERS / 4u>,
}

@group(0) @binding(5) var<storage> stems: array<Stem>;
@group(0) @binding(6) var<storage> cell_of: array<u32>;
@group(0) @binding(7) var<storage, read_write> entries: array<atomic<u32>>;
