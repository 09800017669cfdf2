// Makes the stems' lists, and counts their last two rows at once, so that they are never stored.
//
// A team takes each set of its batch through all stems of the growth. It transposes each span in its place
// on the stack. That gives a *plane* for each rising diagonal and then each falling one, which says which
// placements leave it free. Two planes give a square's bits, which `pairs.wgsl` counts.

// The members that find the squares of one free column, and the even number of rows that each takes.
override COLUMN_MEMBERS: u32 = TEAM / MOST_FREE;
override MEMBER_ROWS: u32 = (LINES + COLUMN_MEMBERS - 1u) / COLUMN_MEMBERS;

// The two planes of the member's first square. Those of the squares below it follow them.
var<private> first_planes: vec2<u32>;

fn line_of(growth: u32, column: u32) -> u32 {
    return column;
}

fn is_wanted(rising: vec4<u32>, falling: vec4<u32>) -> vec4<bool> {
    return vec4(true);
}

// A bit of the span has an address: its member, which of two words it is in, and its place there.
// This swaps the choice of word with one binary digit of the place. `low` has the places where that is 0.
fn swap_with_place(words: vec2<u32>, digit: u32, low: u32) -> vec2<u32> {
    return (vec2(words.x, words.x >> digit) & vec2(low)) | (vec2(words.y << digit, words.y) & vec2(~low));
}

// And this swaps it with one binary digit of the member.
fn swap_with_member(words: vec2<u32>, digit: u32) -> vec2<u32> {
    let is_high = (member & digit) != 0u;
    let other = subgroupShuffleXor(select(words.y, words.x, is_high), digit);
    return select(vec2(words.x, other), vec2(other, words.y), is_high);
}

// Eight members take 16 diagonals of one direction. Each begins with four placements, and ends with two planes.
fn transpose(start: u32, len: u32) {
    let at = 2u * (start + member % 8u) + member / 16u;
    let whole = vec4(stack[at], stack[at + 16u], stack[at + 32u], stack[at + 48u]);
    workgroupBarrier();
    let halves = whole >> vec4(2u * (member & 8u));
    var words = swap_with_place(insertBits(halves.xy, halves.zw, 16u, 16u), 8u, 0x00ff00ffu);
    words = swap_with_place(swap_with_member(words, 4u), 4u, 0x0f0f0f0fu);
    words = swap_with_place(swap_with_member(words, 2u), 2u, 0x33333333u);
    words = swap_with_place(swap_with_member(words, 1u), 1u, 0x55555555u);
    let present = ~0u >> (SPAN - len);
    stack[2u * (start + member)] = words.x & present;
    stack[2u * (start + member) + 1u] = words.y & present;
    workgroupBarrier();
}

fn first_row() -> u32 {
    return member % COLUMN_MEMBERS * MEMBER_ROWS;
}

// The squares that are so far `down` from the member's first, if it has them.
fn find_two_squares(start: u32, down: u32) {
    let place = member / COLUMN_MEMBERS;
    let row = first_row() + down;
    if down < MEMBER_ROWS && place < MOST_FREE && row < LINES {
        let at = first_planes + 2u * start + down;
        let both = vec2(stack[at.x] & stack[at.y], stack[at.x + 1u] & stack[at.y + 1u]);
        free[place][row] = both.x;
        free[place][row + 1u] = both.y;
    }
}

fn take_span(start: u32, len: u32, earlier: u32) {
    transpose(start, len);
    find_two_squares(start, 0u);
    find_two_squares(start, 2u);
    find_two_squares(start, 4u);
    find_two_squares(start, 6u);
    workgroupBarrier();
    visit_all_pairs(COUNT);
}

fn count_set(growth: Growth, columns: u32, list: u32, start: u32, end: u32) {
    choose_set(columns, growth.cells);
    let column = 2u * column_at(member / COLUMN_MEMBERS) + step.column_parity;
    first_planes = diagonals(2u * first_row() + step.row_parity, column) + vec2(0u, SPAN);
    workgroupBarrier();
    for (var family = 0u; family < growth.stems; family++) {
        choose_partner(growth, family);
        // An empty stem has no tip, and takes the diagonal that no square is on.
        let tip = first_queen(2u * stems[growth.first_stem + family].tip + step.row_parity);
        let len = make_list(list, start, end, select(tip, vec2(1u << 31u, 0u), columns == 0u));
        if len > step.longest {
            spoil();
        }
        if len != 0u {
            visit_all_pairs(ENTER);
        }
    }
}

fn count_batch(batch: Batch) {
    let growth = growths[batch.growth];
    var start = 0u;
    for (var list = 0u; list < batch.len; list++) {
        let end = end_of(list);
        if start < end {
            count_set(growth, set_of(batch, list), list, start, end);
        }
        start = end;
    }
}

@compute @workgroup_size(TEAM)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) lanes: u32,
) {
    join_team(invocation, lane, lanes);
    count_batch(open_batch(group_number(group, groups)));
    sign_receipt(invocation);
}
