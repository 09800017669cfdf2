// Multiplies the two colours' tables. For each row set:
//
//     total[task] += Σ over slots of weight(slot) · black[its cell] · white[its cell]
//
// WGSL has only 32-bit integers, so a sum is three words, the lowest first. The host asserts that a
// task's weights add up to less than 2³², so they suffice for any entries.

const GROUP = 256u;
const SLOTS_PER_INVOCATION = 128u;
const PARTNERS = 16u;

alias Sum = vec3<u32>;

struct RowSet {
    // Its entries in the first cell.
    black: u32,
    white: u32,
    // Sixteen bits each: the slots that have the first weight and that have any, and those weights.
    slots: u32,
    weights: u32,
    // The first word of its task's total.
    total: u32,
}

struct Step {
    row_sets: u32,
}

var<immediate> step: Step;
@group(0) @binding(1) var<storage> row_sets: array<RowSet>;
// For each slot, sixteen bits each: black's cell and white's.
@group(0) @binding(2) var<storage> cells: array<u32>;
@group(0) @binding(3) var<storage> black: array<u32>;
@group(0) @binding(4) var<storage> white: array<u32>;

fn halves(word: u32) -> vec2<u32> {
    return vec2(word & 0xffffu, word >> 16u);
}

fn add(a: Sum, b: Sum) -> Sum {
    let plain = a + b;
    let middle = plain.y + u32(plain.x < a.x);
    return Sum(plain.x, middle, plain.z + u32(plain.y < a.y || middle < plain.y));
}

fn multiply(a: u32, b: u32) -> Sum {
    let straight = halves(a) * halves(b);
    let crossed = halves(a) * halves(b).yx;
    let first = Sum(crossed.x << 16u, crossed.x >> 16u, 0u);
    let second = Sum(crossed.y << 16u, crossed.y >> 16u, 0u);
    return add(add(Sum(straight, 0u), first), second);
}

fn weighed(row_set: RowSet, start: u32, end: u32, weight: u32) -> Sum {
    var sum = Sum();
    for (var slot = start; slot < end; slot++) {
        let at = halves(cells[slot]) * PARTNERS;
        sum = add(sum, multiply(black[row_set.black + at.x], white[row_set.white + at.y]));
    }
    let upper = Sum(0u, multiply(sum.y, weight).xy) + Sum(0u, 0u, sum.z * weight);
    return add(multiply(sum.x, weight), upper);
}

// Returns the carry.
fn add_to_total(at: u32, word: u32) -> u32 {
    if word == 0u {
        return 0u;
    }
    return u32(atomicAdd(&results[at], word) > ~word);
}

fn add_products(row_set: RowSet, start: u32) {
    let weights = halves(row_set.weights);
    let ends = clamp(halves(row_set.slots), vec2(start), vec2(start + SLOTS_PER_INVOCATION));
    let sum = add(weighed(row_set, start, ends.x, weights.x), weighed(row_set, ends.x, ends.y, weights.y));

    let rest = add(Sum(sum.yz, 0u), Sum(add_to_total(row_set.total, sum.x), 0u, 0u));
    add_to_total(row_set.total + 2u, rest.y + add_to_total(row_set.total + 1u, rest.x));
}

@compute @workgroup_size(GROUP)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let number = group_number(group, groups);
    let blocks = (step.row_sets + GROUP - 1u) / GROUP;
    let row_set = number % blocks * GROUP + invocation;
    if row_set < step.row_sets {
        add_products(row_sets[row_set], number / blocks * SLOTS_PER_INVOCATION);
    }
    sign_receipt(invocation);
}
