// Adds one row to many lists:
//
//     list(S) = for each column c of S, the placements of list(S − c) that leave (row, c) free
//
// A team of invocations makes each list. Its size suits the parents' lengths, from one invocation to
// the whole workgroup. It counts the survivors first and then copies them, so that a list takes just
// the room that it needs, and a workgroup claims room for all its teams at once.

const GROUP = 256u;
// A parent may have this many placements for each member of the team, which bounds a workgroup's time.
const MOST_STEPS = 1024u;
const WHOLE = 1u;

// One row for one set of parents.
struct Sprout {
    // Four bits for each bit of a set: half the line of its column.
    low_columns: u32,
    high_columns: u32,
    row: u32,
    // The parents' first head.
    parents: u32,
    // Only the placements are kept whose hash begins with the bits after this number's leading 1.
    portion: u32,
}

struct Step {
    first_sprout: u32,
    // The lists of all sprouts together, and of each.
    all_lists: u32,
    lists: u32,
    first_set: u32,
    column_parity: u32,
    team_log: u32,
    cursor: u32,
    colour: u32,
    // The list of a set with two of these columns stays empty.
    edges: u32,
}

var<immediate> step: Step;
@group(0) @binding(3) var<storage> sprouts: array<Sprout>;
// The first head and the first placement are the root's, and stay.
@group(0) @binding(4) var<storage, read_write> new_heads: array<Head>;
@group(0) @binding(5) var<storage, read_write> new_placements: array<Placement>;
@group(0) @binding(6) var<storage, read_write> cursors: array<atomic<u32>>;
// For each colour, whether a list lacked room or was too long. The host then discards the round.
@group(0) @binding(7) var<storage, read_write> spoiled: array<atomic<u32>>;

// For each team: its survivors while it counts, and then where its next one goes.
var<workgroup> tallies: array<atomic<u32>, GROUP>;
var<workgroup> group_len: atomic<u32>;
var<workgroup> group_start: u32;

struct Parent {
    start: u32,
    end: u32,
    square: Placement,
}

fn parent_without(sprout: Sprout, columns: u32, bit: u32) -> Parent {
    let head = heads[sprout.parents + sets.rank[columns ^ (1u << bit)]];
    let nibbles = select(sprout.low_columns, sprout.high_columns, bit >= 8u);
    let column = 2u * extractBits(nibbles, 4u * (bit % 8u), 4u) + step.column_parity;
    let too_long = head.len > MOST_STEPS << step.team_log;
    if too_long {
        atomicStore(&spoiled[step.colour], 1u);
    }
    let end = head.start + select(head.len, 0u, too_long);
    return Parent(head.start, end, vec2(1u) << diagonals(sprout.row, column));
}

fn survives(placement: Placement, square: Placement, portion: u32) -> bool {
    let clashes = placement & square;
    var kept = (clashes.x | clashes.y) == 0u;
    if portion != WHOLE {
        let mixed = (placement.x | square.x) * 0x9e3779b1u + (placement.y | square.y) * 0x85ebca6bu;
        let hash = (mixed ^ (mixed >> 15u)) * 0xc2b2ae35u;
        kept &= (0x80000000u | (hash >> 1u)) >> countLeadingZeros(portion) == portion;
    }
    return kept;
}

@compute @workgroup_size(GROUP)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let team_size = 1u << step.team_log;
    let team = invocation >> step.team_log;
    let member = invocation & (team_size - 1u);
    let list = group_number(group, groups) * (GROUP >> step.team_log) + team;
    let has_list = list < step.all_lists;
    let leads = has_list && member == 0u;
    let sprout = sprouts[step.first_sprout + select(0u, list / step.lists, has_list)];
    let named = sets.ordered[step.first_set + list % step.lists];
    let columns = select(0u, named, has_list && countOneBits(named & step.edges) < 2u);

    atomicStore(&tallies[invocation], 0u);
    if invocation == 0u {
        atomicStore(&group_len, 0u);
    }
    workgroupBarrier();
    var survivors = 0u;
    for (var rest = columns; rest != 0u; rest = without_lowest(rest)) {
        let parent = parent_without(sprout, columns, firstTrailingBit(rest));
        for (var at = parent.start + member; at < parent.end; at += team_size) {
            survivors += u32(survives(placements[at], parent.square, sprout.portion));
        }
    }
    atomicAdd(&tallies[team], survivors);
    workgroupBarrier();

    var head = Head();
    if leads {
        head.len = atomicLoad(&tallies[team]);
        head.start = atomicAdd(&group_len, head.len);
    }
    workgroupBarrier();
    if invocation == 0u {
        group_start = 1u + atomicAdd(&cursors[step.cursor], atomicLoad(&group_len));
    }
    workgroupBarrier();
    // A cursor can wrap only long after it has passed the end, which has spoiled the round.
    let fits = group_start + atomicLoad(&group_len) <= arrayLength(&new_placements);
    if leads {
        head.start += group_start;
        atomicStore(&tallies[team], head.start);
        if !fits {
            head = Head();
            atomicStore(&spoiled[step.colour], 1u);
        }
        new_heads[1u + list] = head;
    }
    workgroupBarrier();

    for (var rest = select(0u, columns, fits); rest != 0u; rest = without_lowest(rest)) {
        let parent = parent_without(sprout, columns, firstTrailingBit(rest));
        for (var at = parent.start + member; at < parent.end; at += team_size) {
            let placement = placements[at];
            if survives(placement, parent.square, sprout.portion) {
                new_placements[atomicAdd(&tallies[team], 1u)] = placement | parent.square;
            }
        }
    }
    if invocation == 0u {
        atomicAdd(&spoiled[FINISHED], 1u);
    }
}
