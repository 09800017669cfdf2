// Counts the last two queens of every partner, without placing them.
//
// Each square has bits that say which placements of a span leave it free. If the span is of the list of
// a set S, then for a partner t that adds the rows u and v, and each pair of columns c and d outside S:
//
//     table[S + c + d][t] += ones(free[u][c] & free[v][d]) + ones(free[v][c] & free[u][d])
//
// unless |u − v| = |c − d|, when the two queens attack each other.
//
// The free columns go in couples, and each half of the workgroup has an invocation for each partner.
// That *owns* one column of each couple, and pairs it with all columns of the later couples. Of a
// couple's own pair, each half takes one term.
//
// The sums stay in registers until the list ends. That needs constant indices, and WGSL cannot unroll
// a loop. So the calls are written out, and the compiler drops those that a pipeline cannot reach.

const SPAN = 2u * PARTNERS;
const COUPLES = LINES / 2u;

// What a visit to all pairs does. The first adds the span in `free` to the sums. When a list ends, the
// others move the sums to the table. They are two so that a card need not wait for each cell in turn.
const COUNT = 0u;
const LOOK_UP = 1u;
const ENTER = 2u;

// The most columns that a set leaves free. It is even.
override MOST_FREE: u32;

// The set, and the columns that it leaves free. A column's *place* is its index among those.
var<private> taken_columns: u32;
var<private> free_columns: u32;
// By place and row.
var<workgroup> free: array<array<u32, LINES>, MOST_FREE>;

// The invocation's half, and the columns that it owns, in four bits each.
var<private> half: u32;
var<private> owned_columns: u32;
// Half the lines of its partner's rows, its entry in the first cell, and the cells. It may have none.
var<private> rows: vec2<u32>;
var<private> first_entry: u32;
var<private> cells: u32;

// For each couple: the owned column's squares in the two rows, or its bit while cells are looked up.
var<private> owned: array<vec2<u32>, COUPLES>;
// By the later column's place, and by couple.
var<private> sums: array<array<u32, COUPLES>, LINES>;
var<private> pair_cells: array<array<u32, COUPLES>, LINES>;

fn choose_set(taken: u32, invocation: u32) {
    taken_columns = taken;
    free_columns = step.columns & ~select(taken | step.edges, taken, (taken & step.edges) == 0u);
    half = invocation / PARTNERS;
    var rest = free_columns ^ (half * lowest(free_columns));
    for (var couple = 0u; 2u * couple < MOST_FREE; couple++) {
        owned_columns |= (firstTrailingBit(rest) % LINES) << (4u * couple);
        rest &= rest - 1u;
        rest &= rest - 1u;
    }
}

fn choose_partner(growth: Growth, family: u32, invocation: u32) {
    let stem = growth.first_stem + family;
    let partner = invocation % PARTNERS;
    let ends = (vec2(stems[stem].ends[partner / 4u] >> (partner % 4u * 8u)) >> vec2(0u, 4u)) % LINES;
    // So the two halves take different terms of a couple's own pair.
    rows = select(ends, ends.yx, half == 1u);
    first_entry = growth.first_entry + family * growth.cells * PARTNERS + partner;
    cells = select(0u, growth.cells, partner < stems[stem].partners);
}

// `column` has what `owned` has.
fn visit_pair(couple: u32, place: u32, column: vec2<u32>, visit: u32) {
    let is_own_pair = 2u * couple + 1u == place;
    let sum = sums[place][couple];
    if 2u * couple >= place {
        // The two make no pair, or not in this order.
    } else if visit == COUNT {
        let ones = countOneBits(owned[couple] & column.yx);
        sums[place][couple] = sum + ones.x + select(ones.y, 0u, is_own_pair);
    } else if visit == LOOK_UP {
        pair_cells[place][couple] = cell_of[taken_columns | owned[couple].x | column.x];
        let attack = owned[couple].x << (max(rows.x, rows.y) - min(rows.x, rows.y)) == column.x;
        sums[place][couple] = select(sum, 0u, attack);
    } else {
        if (sum != 0u) & (pair_cells[place][couple] < cells) {
            atomicAdd(&entries[first_entry + pair_cells[place][couple] * PARTNERS], sum);
        }
        sums[place][couple] = 0u;
    }
    if visit != ENTER && (2u * couple == place || is_own_pair) {
        owned[couple] = select(column, owned[couple], is_own_pair & (half == 0u));
    }
}

// Takes the lowest of the `rest` of the free columns, and returns the others.
fn visit_column(place: u32, rest: u32, visit: u32) -> u32 {
    // A place without a column does no harm, since its pairs have no cell. Only the last two are likely
    // to be so, and a branch for the others would cost more than it saves.
    if place < MOST_FREE && (place + 2u < MOST_FREE || place < countOneBits(free_columns)) {
        var column = vec2(lowest(rest));
        if visit == COUNT {
            column = vec2(free[place][rows.x], free[place][rows.y]);
        }
        visit_pair(0u, place, column, visit);
        visit_pair(1u, place, column, visit);
        visit_pair(2u, place, column, visit);
        visit_pair(3u, place, column, visit);
        visit_pair(4u, place, column, visit);
        visit_pair(5u, place, column, visit);
        visit_pair(6u, place, column, visit);
        visit_pair(7u, place, column, visit);
    }
    return rest & (rest - 1u);
}

fn visit_four_columns(place: u32, columns: u32, visit: u32) -> u32 {
    var rest = visit_column(place, columns, visit);
    rest = visit_column(place + 1u, rest, visit);
    rest = visit_column(place + 2u, rest, visit);
    return visit_column(place + 3u, rest, visit);
}

fn visit_all_pairs(visit: u32) {
    var rest = visit_four_columns(0u, free_columns, visit);
    rest = visit_four_columns(4u, rest, visit);
    rest = visit_four_columns(8u, rest, visit);
    visit_four_columns(12u, rest, visit);
}
