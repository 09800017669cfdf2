// Makes the stems' lists, and counts their last two rows at once, so that they are never stored.
//
// A workgroup takes one set of columns through all stems of a growth. It sifts the trunk's lists onto a
// stack, and whenever a span of placements waits there, it transposes and counts them.
//
// The workgroup is one subgroup, or part of one, or up to four. All its invocations reach each barrier
// and each subgroup operation together. The way there depends only on the workgroup's number, on
// buffers that it only reads, and on `workgroupUniformLoad`.

// Whether the invocation speaks for its subgroup.
var<private> leads: bool;
var<workgroup> longest_reach: atomic<u32>;
// All placements that were ever pushed. Those that are not yet counted are on the stack.
var<workgroup> pushed: atomic<u32>;
// Less than a span waits, and then each invocation adds up to four placements.
var<workgroup> stack: array<array<u32, 2>, 5u * SPAN>;
// For each rising diagonal and then each falling one: which placements of the span leave it free.
var<workgroup> planes: array<u32, 2u * SPAN>;

fn put(at: u32, quad: Quad, queen: Placement, index: u32) -> u32 {
    if quad.kept[index] {
        stack[at] = array(quad.rising[index] | queen.x, quad.falling[index] | queen.y);
    }
    return at + u32(quad.kept[index]);
}

// Puts all invocations' survivors on the stack. Returns `pushed`.
fn push(quad: Quad, queen: Placement, counted: u32) -> u32 {
    let ones = vec4<u32>(quad.kept);
    let count = ones.x + ones.y + ones.z + ones.w;
    let together = subgroupAdd(count);
    var claimed = 0u;
    if leads {
        claimed = atomicAdd(&pushed, together);
    }
    var at = subgroupBroadcastFirst(claimed) - counted + subgroupExclusiveAdd(count);
    at = put(at, quad, queen, 0u);
    at = put(at, quad, queen, 1u);
    at = put(at, quad, queen, 2u);
    at = put(at, quad, queen, 3u);
    return workgroupUniformLoad(&pushed);
}

// A bit of the span has an address: its invocation, which of two words it is in, and its place there.
// This swaps the choice of word with one binary digit of the place. `low` has the places where that is 0.
fn swap_with_place(words: vec2<u32>, digit: u32, low: u32) -> vec2<u32> {
    return (vec2(words.x, words.x >> digit) & vec2(low)) | (vec2(words.y << digit, words.y) & vec2(~low));
}

// And this swaps it with one binary digit of the invocation.
fn swap_with_lane(words: vec2<u32>, digit: u32, invocation: u32) -> vec2<u32> {
    let is_high = (invocation & digit) != 0u;
    let other = subgroupShuffleXor(select(words.y, words.x, is_high), digit);
    return select(vec2(words.x, other), vec2(other, words.y), is_high);
}

// No standard says which invocations make a subgroup, or that it has eight, so that is checked.
//
// It returns the invocation's number by way of a shuffle. Lavapipe would work out the built-in one
// again after every barrier, with divisions that take a quarter of its time. If the check fails, this
// is some number under SPAN, which spoils counts and nothing else.
fn checked_number(invocation: u32, width: u32) -> u32 {
    let numbers = vec3(1u, 2u, 4u) ^ vec3(
        subgroupShuffleXor(invocation, 1u),
        subgroupShuffleXor(invocation, 2u),
        subgroupShuffleXor(invocation, 4u),
    );
    if width < 8u || any(numbers != vec3(invocation)) {
        atomicStore(&results[IRREGULAR], 1u);
    }
    return numbers.x % SPAN;
}

// Makes the `planes` of `len` placements. Eight invocations take 16 diagonals of one direction. Each
// begins with four placements, and ends with two of the diagonals.
fn transpose(start: u32, len: u32, invocation: u32) {
    let at = start + invocation % 8u + vec4(0u, 8u, 16u, 24u);
    let way = invocation / 16u;
    let whole = vec4(stack[at.x][way], stack[at.y][way], stack[at.z][way], stack[at.w][way]);
    let halves = whole >> vec4(2u * (invocation & 8u));
    var words = swap_with_place(insertBits(halves.xy, halves.zw, 16u, 16u), 8u, 0x00ff00ffu);
    words = swap_with_place(swap_with_lane(words, 4u, invocation), 4u, 0x0f0f0f0fu);
    words = swap_with_place(swap_with_lane(words, 2u, invocation), 2u, 0x33333333u);
    words = swap_with_place(swap_with_lane(words, 1u, invocation), 1u, 0x55555555u);
    let present = ~0u >> (SPAN - len);
    planes[2u * invocation] = ~words.x & present;
    planes[2u * invocation + 1u] = ~words.y & present;
    workgroupBarrier();
}

fn find_free_square(couple: u32, row: u32) {
    if 2u * couple < MOST_FREE {
        let origin = diagonals(2u * row + step.row_parity, step.column_parity);
        let column = (owned_columns >> (4u * couple)) % LINES;
        free[2u * couple + half][row] = planes[origin.x + column] & planes[SPAN + origin.y - column];
    }
}

// An invocation takes one row, in the columns that it owns.
fn find_free_squares(row: u32) {
    find_free_square(0u, row);
    find_free_square(1u, row);
    find_free_square(2u, row);
    find_free_square(3u, row);
    find_free_square(4u, row);
    find_free_square(5u, row);
    find_free_square(6u, row);
    find_free_square(7u, row);
    workgroupBarrier();
}

// Takes the placements that `earlier` stems have pushed, and returns them with its own.
fn count_stem(share: Share, queen: Placement, reach: u32, earlier: u32, invocation: u32) -> u32 {
    var counted = earlier;
    for (var passed = 0u; passed < reach; passed += turn_len()) {
        let end = push(sift(share, passed, queen), queen, counted);
        // The last span need not be full.
        while end - counted >= select(1u, SPAN, passed + turn_len() < reach) {
            let len = min(end - counted, SPAN);
            transpose(end - counted - len, len, invocation);
            find_free_squares(invocation % LINES);
            visit_all_pairs(COUNT);
            counted += len;
        }
    }
    if counted - earlier > step.longest {
        spoil();
    }
    if counted != earlier {
        visit_all_pairs(LOOK_UP);
        visit_all_pairs(ENTER);
    }
    return counted;
}

fn count_set(number: u32, columns: u32, invocation: u32) {
    leads = is_first_lane();
    if leads {
        atomicStore(&longest_reach, 0u);
        atomicStore(&pushed, 0u);
    }
    workgroupBarrier();
    let share = share_of(number, columns, invocation);
    let longest = subgroupMax(share.reach);
    if leads {
        atomicMax(&longest_reach, longest);
    }
    let reach = workgroupUniformLoad(&longest_reach);
    let growth = growths[number];
    choose_set(columns, invocation);
    var counted = 0u;
    for (var family = 0u; family < growth.stems; family++) {
        choose_partner(growth, family, invocation);
        // An empty stem has no tip.
        let tip = 2u * stems[growth.first_stem + family].tip + step.row_parity;
        let added = select(Placement(), queen(tip, share.column), columns != 0u);
        counted = count_stem(share, added, reach, counted, invocation);
    }
}

@compute @workgroup_size(SPAN)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
    @builtin(subgroup_size) width: u32,
) {
    let checked = checked_number(invocation, width);
    let number = group_number(group, groups);
    let growth = number / step.sets;
    let columns = sets[step.first_set + number - growth * step.sets];
    if number < step.all_sets && has_list(columns) {
        count_set(growth, columns, checked);
    }
    sign_receipt(invocation);
}
