// What the shaders that make or read lists share.
//
// A placement is the diagonals that its queens take. Within a colour, r + c and r − c each have one
// parity, so (r + c) / 2 numbers the rising ones in x, and (r − c + 31) / 2 the falling ones in y.
//
// A level has a list for each growth and each set of so many columns. A growth's heads stand in the
// order of those sets as numbers. A set's place in that order is its rank. The list of a set S is
//
//     for each column c of S, the placements of its parent, list(S − c), that leave (row, c) free

alias Placement = vec2<u32>;

// The words of the results that say that a subgroup is not as `last_rows.wgsl` needs it, and for each
// colour that a list lacked room or was too long. The host then discards the round.
const IRREGULAR = 1u;
const SPOILED = 2u;

// The most lines of one parity, which the frame of the largest board has.
const LINES = 16u;

struct Head {
    start: u32,
    len: u32,
}

// One clan on one base.
struct Growth {
    // The row of each queen, in a byte.
    rows: array<u32, 8>,
    // Half the line of each fixed column, in four bits.
    fixed: array<u32, 2>,
    // Only the placements are kept whose hash begins with the bits after this number's leading 1.
    portion: u32,
    // Its stems, whose tables follow each other.
    first_stem: u32,
    stems: u32,
    first_entry: u32,
    cells: u32,
}

struct Step {
    // The sets of all growths together, and of each.
    all_sets: u32,
    sets: u32,
    first_set: u32,
    // Each growth's lists in the level that is read. The root has 0, since all growths share it.
    parents: u32,
    row_parity: u32,
    column_parity: u32,
    // The columns. A set has at most one of the edges.
    columns: u32,
    edges: u32,
    colour: u32,
    // The queens that the parents have, and how many of all are on fixed columns.
    depth: u32,
    base: u32,
    // For `sift.wgsl`: the invocations for each parent, and the most placements that a parent may have.
    crew: u32,
    longest_parent: u32,
    // For `tables.wgsl`.
    longest: u32,
}

var<immediate> step: Step;
// Each set's rank, and then all sets by size and rank.
@group(0) @binding(1) var<storage> sets: array<u32>;
@group(0) @binding(2) var<storage> growths: array<Growth>;
@group(0) @binding(3) var<storage> heads: array<Head>;
// The placements, in fours. Each list begins with a new four. The first is the root's, which has no queen.
@group(0) @binding(4) var<storage> quads: array<array<Placement, 4>>;

fn head_of(growth: u32, columns: u32) -> Head {
    if step.parents == 0u {
        return Head(0u, 1u);
    }
    return heads[growth * step.parents + sets[columns]];
}

fn has_list(columns: u32) -> bool {
    return countOneBits(columns & step.edges) < 2u;
}

fn diagonals(row: u32, column: u32) -> vec2<u32> {
    return vec2(row + column, row + 31u - column) >> vec2(1u);
}

// A queen on the column of this half line.
fn queen(row: u32, column: u32) -> Placement {
    return vec2(1u) << diagonals(row, 2u * column + step.column_parity);
}

fn lowest(bits: u32) -> u32 {
    return bits & (0u - bits);
}

fn is_first_lane() -> bool {
    return subgroupExclusiveAdd(1u) == 0u;
}

fn spoil() {
    atomicStore(&results[SPOILED + step.colour], 1u);
}
