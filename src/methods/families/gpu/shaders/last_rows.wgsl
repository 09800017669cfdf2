// Counts the last two queens of every partner, without placing them.
//
// A workgroup takes the list of a set S a span at a time, and transposes it. Then each square has
// bits that say which placements leave it free. For a partner t that adds the rows u and v, and each
// pair of columns c and d outside S:
//
//     table[S + c + d][t] += ones(free[u][c] & free[v][d]) + ones(free[v][c] & free[u][d])
//
// unless |u − v| = |c − d|, when the two queens attack each other.

// One invocation for each bit of a word. Two of them serve each partner, and take turns.
const GROUP = 2u * PARTNERS;
const LISTS_PER_GROUP = 4u;

struct Diagonals {
    rising: Span,
    falling: Span,
}

// Two sides, so that one barrier serves each exchange.
var<workgroup> exchange: array<array<Diagonals, GROUP>, 2>;
// By row and column. The odd length puts a column's squares in different banks.
var<workgroup> free: array<array<Span, LINES + 1u>, LINES>;

// Padding takes every diagonal, and so counts nothing.
fn placement_or_padding(at: u32, end: u32) -> Placement {
    return select(Placement(~0u), placements[min(at, end - 1u)], at < end);
}

// Swaps bit `distance` of the invocation's number with that of each bit's number. `low` has the bits
// in whose number it is clear.
fn swap(own: Diagonals, invocation: u32, distance: u32, low: u32, side: u32) -> Diagonals {
    exchange[side][invocation] = own;
    workgroupBarrier();
    let other = exchange[side][invocation ^ distance];
    let down = Span(invocation & distance);
    let up = Span(distance) - down;
    let kept = Span(select(low, ~low, (invocation & distance) != 0u));
    return Diagonals(
        (own.rising & kept) | (((other.rising << up) >> down) & ~kept),
        (own.falling & kept) | (((other.falling << up) >> down) & ~kept),
    );
}

// Afterwards `exchange[1][i]` says which placements take the diagonals of number i.
fn transpose(placed: Diagonals, invocation: u32) {
    var bits = swap(placed, invocation, 16u, 0x0000ffffu, 0u);
    bits = swap(bits, invocation, 8u, 0x00ff00ffu, 1u);
    bits = swap(bits, invocation, 4u, 0x0f0f0f0fu, 0u);
    bits = swap(bits, invocation, 2u, 0x33333333u, 1u);
    bits = swap(bits, invocation, 1u, 0x55555555u, 0u);
    exchange[1][invocation] = bits;
    workgroupBarrier();
}

// An invocation goes through every second of some bits, starting from here.
fn first_turn(bits: u32, invocation: u32) -> u32 {
    return select(bits, without_lowest(bits), invocation >= PARTNERS);
}

fn next_turn(bits: u32) -> u32 {
    return without_lowest(without_lowest(bits));
}

fn find_free_squares(rows: u32, columns: u32, invocation: u32) {
    let column = invocation % LINES;
    let own_rows = select(0u, first_turn(rows, invocation), extractBits(columns, column, 1u) == 1u);
    for (var rest = own_rows; rest != 0u; rest = next_turn(rest)) {
        let row = firstTrailingBit(rest);
        let square = diagonals(2u * row + step.row_parity, 2u * column + step.column_parity);
        free[row][column] = ~(exchange[1][square.x].rising | exchange[1][square.y].falling);
    }
    workgroupBarrier();
}

fn count_pairs(stem: u32, taken: u32, left: u32, invocation: u32) {
    let partner = invocation % PARTNERS;
    let ends = stems[stem].ends[partner / 4u] >> (8u * (partner % 4u));
    let u = ends % LINES;
    let v = ends / LINES % LINES;
    let cells = stems[stem].cells;
    let first_entry = stems[stem].first_entry + partner;
    let columns = select(0u, left, partner < stems[stem].partners);
    for (var rest = columns; without_lowest(rest) != 0u; rest = without_lowest(rest)) {
        let c = firstTrailingBit(rest);
        let u_at_c = free[u][c];
        let v_at_c = free[v][c];
        var later = first_turn(without_lowest(rest), invocation);
        for (; later != 0u; later = next_turn(later)) {
            let d = firstTrailingBit(later);
            let cell = cell_of[taken | (1u << c) | (1u << d)];
            let count = total(countOneBits(u_at_c & free[v][d]) + countOneBits(v_at_c & free[u][d]));
            // The host makes u the lower row.
            if cell < cells && d - c != v - u && count != 0u {
                atomicAdd(&entries[first_entry + cell * PARTNERS], count);
            }
        }
    }
}

@compute @workgroup_size(GROUP)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let first = group_number(group, groups) * LISTS_PER_GROUP;
    for (var list = first; list < min(first + LISTS_PER_GROUP, step.all_lists); list++) {
        let stem = list / step.lists;
        let rank = list % step.lists;
        let taken = sets.ordered[step.first_set + rank];
        let left = step.all_columns & ~select(taken | step.edges, taken, (taken & step.edges) == 0u);
        let head = checked_head(stem, rank);
        let end = head.start + head.len;
        for (var start = head.start; start < end; start += GROUP * WORDS) {
            transpose(gather(start, end, invocation), invocation);
            find_free_squares(stems[stem].rows, left, invocation);
            count_pairs(stem, taken, left, invocation);
        }
    }
    if invocation == 0u {
        atomicAdd(&spoiled[FINISHED], 1u);
    }
}
