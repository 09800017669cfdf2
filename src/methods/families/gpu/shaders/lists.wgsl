// What the shaders that make or read lists share.
//
// A placement is the diagonals that its queens leave free. Within a colour, r + c and r − c each have one
// parity, so (r + c) / 2 numbers the rising ones in x, and (r − c + 31) / 2 the falling ones in y. No
// square has the number 31. A stored placement has that bit in x, and not in y. No queen fits on a placement
// of zeros, so those serve as padding.
//
// A level has a list for each growth and each set of so many columns. A growth's heads stand in the
// order of those sets as numbers. A set's place in that order is its rank. The list of a set S is
//
//     for each column c of S, the placements of its parent, list(S − c), that leave (row, c) free

alias Placement = vec2<u32>;
// Four placements, in the widest words that a card loads.
alias Quad = array<vec4<u32>, 2>;

// The words of the results that say that a subgroup is not as `team.wgsl` needs it, and for each
// colour that a list lacked room or was too long. The host then discards the round.
const IRREGULAR = 1u;
const SPOILED = 2u;

// The most lines of one parity, which the frame of the largest board has.
const LINES = 16u;

// A list begins with a new quad, and zeros fill its last.
struct Head {
    first_quad: u32,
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
    // A workgroup makes a *batch* of one growth's lists. These are the batches of all growths, and of each.
    all_batches: u32,
    batches: u32,
    batch_len: u32,
    // The first growth of the lists that are made, and of those that are read.
    first_growth: u32,
    first_read_growth: u32,
    // Each growth's sets, and the parents of each set.
    sets: u32,
    first_set: u32,
    parents: u32,
    // Each growth's lists in the level that is read. The root has 0, since all growths share it.
    read_sets: u32,
    row_parity: u32,
    column_parity: u32,
    // The columns. A set has at most one of the edges.
    columns: u32,
    edges: u32,
    colour: u32,
    // The queens that the parents have, and how many of all are on fixed columns.
    depth: u32,
    base: u32,
    // For `batch.wgsl`: the most quads that a batch's parents may have.
    most_quads: u32,
    // For `grow.wgsl`: the room to claim for every 256 placements that are tested.
    survivors: u32,
    // For `tables.wgsl`.
    longest: u32,
}

var<immediate> step: Step;
// Each set's rank, and then all sets by size and rank.
@group(0) @binding(1) var<storage> sets: array<u32>;
@group(0) @binding(2) var<storage> growths: array<Growth>;
@group(0) @binding(3) var<storage> heads: array<Head>;
@group(0) @binding(4) var<storage> quads: array<Quad>;

fn head_of(growth: u32, columns: u32) -> Head {
    return heads[(growth - step.first_read_growth) * step.read_sets + sets[columns]];
}

fn quads_for(placements: u32) -> u32 {
    return (placements + 3u) / 4u;
}

fn has_list(columns: u32) -> bool {
    return countOneBits(columns & step.edges) < 2u;
}

fn diagonals(row: u32, column: u32) -> vec2<u32> {
    return vec2(row + column, row + 31u - column) >> vec2(1u);
}

// The diagonals of a queen on the first column of the step's parity. On each next one, the rising
// diagonal is one bit higher, and the falling one is one bit lower.
fn first_queen(row: u32) -> vec2<u32> {
    return vec2(1u) << diagonals(row, step.column_parity);
}

fn spoil() {
    atomicStore(&results[SPOILED + step.colour], 1u);
}
