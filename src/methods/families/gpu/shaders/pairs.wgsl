// Counts the last two queens of every partner, without placing them.
//
// Each square has bits that say which placements of a span leave it free. If the span is of the list of
// a set S, then for a partner t that adds the rows u and v, and each pair of columns c and d outside S:
//
//     table[S + c + d][t] += ones(free[u][c] & free[v][d]) + ones(free[v][c] & free[u][d])
//
// unless |u − v| = |c − d|, when the two queens attack each other.
//
// The free columns go in couples, and each half of the team has a member for each partner. That *owns* one
// column of each couple, and pairs it with all columns of the later couples. Of a couple's own pair, each
// half takes one term.
//
// The sums stay in registers until the list ends. That needs constant indices, and WGSL cannot unroll
// a loop. So the calls are written out, and the compiler drops those that a pipeline cannot reach.

const COUPLES = LINES / 2u;

// What a visit to all pairs does: add the span in `free` to the sums, or add the sums to the table.
const COUNT = 0u;
const ENTER = 1u;

// The most columns that a set leaves free. It is even.
override MOST_FREE: u32;
// The pairs of one half, and of both.
override PAIRS: u32 = MOST_FREE * MOST_FREE / 4u;
override ALL_PAIRS: u32 = 2u * PAIRS;

// How many columns the set leaves free. A column's *place* is its index among those.
var<private> places: u32;
// By place and row.
var<workgroup> free: array<array<u32, LINES>, MOST_FREE>;
// By half and pair. The upper 16 bits are the pair's cell. The lower ones have a bit for each *gap*, or half
// distance between two rows, whose sums belong there: all but the one at which the queens attack.
var<workgroup> targets: array<u32, ALL_PAIRS>;

// Half the lines of the member's partner's rows, the bit of their gap, and its entry in the first cell.
// A member without a partner has no such bit.
var<private> rows: vec2<u32>;
var<private> gap: u32;
var<private> first_entry: u32;

// For each couple, the owned column's squares in the two rows.
var<private> owned: array<vec2<u32>, COUPLES>;
// By the later column's place, and by couple.
var<private> sums: array<array<u32, COUPLES>, LINES>;

// Half the line of a place's column, from `choose_set` until the stack is next used.
fn column_at(place: u32) -> u32 {
    return stack[place] % LINES;
}

// The place whose column a half finds at this `place` of its visit. Both own what they find at even places,
// so for the upper half the two columns of each couple are swapped. The last couple stays as it is: no later
// column is paired with it, and its second column, which is often missing, can then be skipped by both.
fn as_seen(place: u32, half: u32) -> u32 {
    return select(place + half - 2u * (place % 2u) * half, place, place + 2u >= MOST_FREE);
}

// A half's pairs are numbered by their later place, and then by couple.
fn pair_number(couple: u32, place: u32) -> u32 {
    return place * place / 4u + couple;
}

// Each member finds one of the `targets` from the `first` on.
fn find_target(taken: u32, cells: u32, first: u32) {
    let number = first + member;
    if first < ALL_PAIRS && number < ALL_PAIRS {
        let half = number / PAIRS;
        let pair = number % PAIRS;
        // 4 · pair + 2 is never a square, so a slightly wrong root has the same whole part.
        let place = u32(sqrt(f32(4u * pair + 2u)));
        let both = vec2(as_seen(2u * (pair - pair_number(0u, place)), half), as_seen(place, half));
        let columns = vec2(column_at(both.x), column_at(both.y));
        let cell = cell_of[taken | (1u << columns.x) | (1u << columns.y)];
        let gaps = 0xffffu ^ (1u << (max(columns.x, columns.y) - min(columns.x, columns.y)));
        // A pair without a cell adds 0, which costs less than a branch. It takes some cell by a hash, since
        // additions to one cell would wait for each other.
        let some_cell = (((taken * 0x9e3779b1u + number * 0x85ebca6bu) >> 16u) * cells) & 0xffff0000u;
        let has_cell = (cell < cells) & (max(both.x, both.y) < places);
        targets[number] = select(some_cell, (cell << 16u) | gaps, has_cell);
    }
}

// A barrier must follow before the `targets` are read.
fn choose_set(taken: u32, cells: u32) {
    let columns = step.columns & ~select(taken | step.edges, taken, (taken & step.edges) == 0u);
    places = countOneBits(columns);
    // The other lines follow the free columns, so that every place has one.
    if member < LINES {
        let earlier = countOneBits(columns & ((1u << member) - 1u));
        stack[select(places + member - earlier, earlier, (columns >> member) % 2u == 1u)] = member;
    }
    workgroupBarrier();
    find_target(taken, cells, 0u);
    find_target(taken, cells, TEAM);
    find_target(taken, cells, 2u * TEAM);
    find_target(taken, cells, 3u * TEAM);
}

fn choose_partner(growth: Growth, family: u32) {
    let stem = growth.first_stem + family;
    let partner = member % PARTNERS;
    rows = (vec2(stems[stem].ends[partner / 4u] >> (partner % 4u * 8u)) >> vec2(0u, 4u)) % LINES;
    gap = select(0u, 1u << (rows.y - rows.x), partner < stems[stem].partners);
    first_entry = growth.first_entry + family * growth.cells * PARTNERS + partner;
    sums = array<array<u32, COUPLES>, LINES>();
}

// `column` has the squares of this place's column in the partner's two rows.
fn visit_pair(couple: u32, place: u32, column: vec2<u32>, visit: u32) {
    let half = member / PARTNERS;
    let terms = owned[couple] & column.yx;
    if 2u * couple >= place {
        // The two make no pair, or not in this order.
    } else if visit == ENTER {
        let goal = targets[half * PAIRS + pair_number(couple, place)];
        let sum = select(0u, sums[place][couple], (goal & gap) != 0u);
        atomicAdd(&entries[first_entry + (goal >> 16u) * PARTNERS], sum);
    } else if 2u * couple + 1u < place {
        sums[place][couple] += countOneBits(terms.x) + countOneBits(terms.y);
    } else {
        // Where the halves see the couple in opposite orders, their first terms differ.
        let is_second = (place + 1u == MOST_FREE) & (half == 1u);
        sums[place][couple] += countOneBits(select(terms.x, terms.y, is_second));
    }
}

fn visit_column(place: u32, visit: u32) {
    // A place without a column does no harm, since its pairs have no cell. Only the last two are likely
    // to be so, and a branch for the others would cost more than it saves.
    if place < MOST_FREE && (place + 2u < MOST_FREE || place < places) {
        let seen = as_seen(place, member / PARTNERS);
        let column = vec2(free[seen][rows.x], free[seen][rows.y]);
        visit_pair(0u, place, column, visit);
        visit_pair(1u, place, column, visit);
        visit_pair(2u, place, column, visit);
        visit_pair(3u, place, column, visit);
        visit_pair(4u, place, column, visit);
        visit_pair(5u, place, column, visit);
        visit_pair(6u, place, column, visit);
        visit_pair(7u, place, column, visit);
        if place % 2u == 0u {
            owned[place / 2u] = column;
        }
    }
}

fn visit_four_columns(place: u32, visit: u32) {
    visit_column(place, visit);
    visit_column(place + 1u, visit);
    visit_column(place + 2u, visit);
    visit_column(place + 3u, visit);
}

fn visit_all_pairs(visit: u32) {
    // Without this a compiler keeps `owned` in registers from one visit to the next.
    owned = array<vec2<u32>, COUPLES>();
    visit_four_columns(0u, visit);
    visit_four_columns(4u, visit);
    visit_four_columns(8u, visit);
    visit_four_columns(12u, visit);
}
