// What the shaders that turn a stem's lists into a table share.
//
// A table has a row of PARTNERS entries for each cell, that is for each wanted set of loose columns.
// Here bit i of a set, be it of rows or of columns, is line 2i or 2i + 1.

const PARTNERS = 16u;

// One family on one base.
struct Stem {
    first_head: u32,
    first_entry: u32,
    cells: u32,
    partners: u32,
    // All rows that some partner adds, and for each partner a byte with its two.
    rows: u32,
    ends: array<u32, PARTNERS / 4u>,
}

struct Step {
    // The lists of all stems together, and of each.
    all_lists: u32,
    lists: u32,
    first_set: u32,
    all_columns: u32,
    row_parity: u32,
    column_parity: u32,
    // Lists of up to this length cannot make an entry overflow.
    longest: u32,
    colour: u32,
    // A set has at most one of these columns.
    edges: u32,
}

var<immediate> step: Step;
@group(0) @binding(3) var<storage> stems: array<Stem>;
@group(0) @binding(4) var<storage> cell_of: array<u32>;
@group(0) @binding(5) var<storage, read_write> entries: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> spoiled: array<atomic<u32>>;

fn checked_head(stem: u32, rank: u32) -> Head {
    let head = heads[stems[stem].first_head + rank];
    if head.len > step.longest {
        atomicStore(&spoiled[step.colour], 1u);
    }
    return Head(head.start, select(head.len, 0u, head.len > step.longest));
}
