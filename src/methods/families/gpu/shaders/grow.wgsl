// Adds one row to many lists.
//
// A list's length is not known until it is made. So a workgroup claims the room that its batch is likely
// to need, and if a list overflows that, claims more and makes it again.

// Whether this row parts the growths into their portions.
override PARTS: bool;

@group(0) @binding(5) var<storage, read_write> new_heads: array<Head>;
@group(0) @binding(6) var<storage, read_write> new_placements: array<Placement>;
// For each depth, the quads that are claimed so far.
@group(0) @binding(7) var<storage, read_write> claimed: array<atomic<u32>>;

var<private> portion: u32;
// The first quad that the workgroup has claimed and not filled, and the number of such quads.
var<private> next_quad: u32;
var<private> room: u32;

fn line_of(growth: u32, column: u32) -> u32 {
    if step.depth < step.base {
        return extractBits(growths[growth].fixed[column / 8u], column % 8u * 4u, 4u);
    }
    return column;
}

fn is_wanted(rising: vec4<u32>, falling: vec4<u32>) -> vec4<bool> {
    let mixed = rising * 0x9e3779b1u + falling * 0x85ebca6bu;
    let hash = (mixed ^ (mixed >> vec4(15u))) * 0xc2b2ae35u;
    let marked = vec4(0x80000000u) | (hash >> vec4(1u));
    return vec4(!PARTS) | (marked >> vec4(countLeadingZeros(portion)) == vec4(portion));
}

// The span follows so many `earlier` placements of its list.
fn take_span(start: u32, len: u32, earlier: u32) {
    let at = 2u * (start + member);
    let placement = select(Placement(), Placement(stack[at], stack[at + 1u]), member < len);
    if (member / 4u * 4u < len) & (earlier + member < 4u * room) {
        new_placements[4u * next_quad + earlier + member] = placement;
    }
    workgroupBarrier();
}

// The quads to claim for some lists: a share of their parents' quads, and one for the padding of each.
fn likely(lists: u32, parent_quads: u32) -> u32 {
    let unparted = parent_quads * step.survivors / 256u;
    return lists + (unparted >> select(0u, firstLeadingBit(portion), PARTS));
}

// Gives up what is left of the last claim. Returns whether there was room. The stack is empty meanwhile.
fn claim(size: u32) -> bool {
    if member == 0u {
        stack[0] = atomicAdd(&claimed[step.depth], size);
    }
    // The sum can wrap only long after it has passed the end, which has spoiled the round.
    next_quad = workgroupUniformLoad(&stack[0]);
    room = size;
    let all_room = arrayLength(&new_placements) / 4u;
    return next_quad <= all_room && size <= all_room - next_quad;
}

fn make_batch(batch: Batch) {
    portion = growths[batch.growth].portion;
    let row = extractBits(growths[batch.growth].rows[step.depth / 4u], step.depth % 4u * 8u, 8u);
    let last_end = end_of(batch.len - 1u);
    var has_room = claim(likely(batch.len, last_end));
    var start = 0u;
    var list = 0u;
    while has_room && list < batch.len {
        let end = end_of(list);
        let len = make_list(list, start, end, first_queen(row));
        if quads_for(len) > room {
            has_room = claim(quads_for(len) + likely(batch.len - list - 1u, last_end - end));
        } else {
            if member == 0u {
                new_heads[(batch.growth - step.first_growth) * step.sets + batch.first + list] = Head(next_quad, len);
            }
            next_quad += quads_for(len);
            room -= quads_for(len);
            start = end;
            list++;
        }
    }
    if !has_room {
        spoil();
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
    let batch = open_batch(group_number(group, groups));
    if batch.len != 0u {
        make_batch(batch);
    }
    sign_receipt(invocation);
}
