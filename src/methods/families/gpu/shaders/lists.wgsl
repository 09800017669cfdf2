// What the shaders that make or read lists share.
//
// A placement is the diagonals that its queens take. Within a colour, r + c and r − c each have one
// parity, so (r + c) / 2 numbers the rising ones in x, and (r − c + 31) / 2 the falling ones in y.
//
// A level has a list for each set of so many columns. Its heads stand in the order of those sets as
// numbers. A set's place in that order, its rank, does not depend on how many columns there are.

alias Placement = vec2<u32>;

struct Head {
    start: u32,
    len: u32,
}

// The word of a round's results in which each workgroup counts itself once it is through.
const FINISHED = 2u;

// The most lines of one parity, which the frame of the largest board has.
const LINES = 16u;
const HALF_SETS = 1u << LINES;

struct Sets {
    rank: array<u32, HALF_SETS>,
    // By size, and then by rank.
    ordered: array<u32, HALF_SETS>,
}

@group(0) @binding(0) var<storage> sets: Sets;
@group(0) @binding(1) var<storage> heads: array<Head>;
@group(0) @binding(2) var<storage> placements: array<Placement>;

fn diagonals(row: u32, column: u32) -> vec2<u32> {
    return vec2(row + column, row + 31u - column) >> vec2(1u);
}

fn without_lowest(bits: u32) -> u32 {
    return bits & (bits - 1u);
}

// A dispatch may need more workgroups than one dimension allows.
fn group_number(group: vec3<u32>, groups: vec3<u32>) -> u32 {
    return group.x + group.y * groups.x;
}
