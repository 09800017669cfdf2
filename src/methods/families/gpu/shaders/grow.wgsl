// Adds one row to many lists.
//
// An invocation tests its share of a parent, and notes the survivors as the bits of a word. Once all
// have counted theirs, the lists get just the room that they need, and only the survivors are read again.
//
// No barrier or subgroup operation is in a branch or a loop.

const GROUP = 256u;
// So many turns fill a word. A longer share is tested twice, but for its last word.
const TURNS_IN_A_WORD = 8u;

// Whether this row parts the growths into their portions.
override PARTS: bool;

@group(0) @binding(5) var<storage, read_write> new_heads: array<Head>;
@group(0) @binding(6) var<storage, read_write> new_placements: array<Placement>;
// For each depth, the room taken so far.
@group(0) @binding(7) var<storage, read_write> taken: array<atomic<u32>>;

// For each of the workgroup's lists. One that got no room starts at 0, which is the root's place.
var<workgroup> lens: array<atomic<u32>, GROUP>;
var<workgroup> starts: array<u32, GROUP>;

struct Work {
    share: Share,
    queen: Placement,
    portion: u32,
}

fn find_work(number: u32, member: u32) -> Work {
    let growth = number / step.sets;
    let columns = sets[step.first_set + number - growth * step.sets];
    if !has_list(columns) {
        return Work();
    }
    let share = share_of(growth, columns, member);
    let row = extractBits(growths[growth].rows[step.depth / 4u], step.depth % 4u * 8u, 8u);
    var column = share.column;
    if step.depth < step.base {
        column = extractBits(growths[growth].fixed[column / 8u], column % 8u * 4u, 4u);
    }
    return Work(share, queen(row, column), growths[growth].portion);
}

fn is_in_portion(quad: Quad, work: Work) -> vec4<bool> {
    let mixed = (quad.rising | work.queen.xxxx) * 0x9e3779b1u + (quad.falling | work.queen.yyyy) * 0x85ebca6bu;
    let hash = (mixed ^ (mixed >> vec4(15u))) * 0xc2b2ae35u;
    let marked = vec4(0x80000000u) | (hash >> vec4(1u));
    return marked >> vec4(countLeadingZeros(work.portion)) == vec4(work.portion);
}

// Four bits for each turn, from `first` placements into the share.
fn survivors(work: Work, first: u32) -> u32 {
    let end = min(work.share.reach, first + TURNS_IN_A_WORD * turn_len());
    var word = 0u;
    var shift = 0u;
    for (var passed = first; passed < end; passed += turn_len()) {
        var quad = sift(work.share, passed, work.queen);
        if PARTS {
            quad.kept &= is_in_portion(quad, work);
        }
        let bits = select(vec4(0u), vec4(1u, 2u, 4u, 8u), quad.kept);
        word |= (bits.x | bits.y | bits.z | bits.w) << shift;
        shift += 4u;
    }
    return word;
}

// Returns the place after the copies.
fn copy(work: Work, first: u32, word: u32, start: u32) -> u32 {
    var to = start;
    for (var rest = word; rest != 0u; rest &= rest - 1u) {
        let bit = firstTrailingBit(rest);
        let quad = work.share.first + first / 4u + bit / 4u * step.crew;
        new_placements[to] = quads[quad][bit % 4u] | work.queen;
        to++;
    }
    return to;
}

// Where a list of this length starts. A subgroup claims the room of all its lists at once.
fn claim_room(len: u32) -> u32 {
    let size = (len + 3u) / 4u * 4u;
    let together = subgroupAdd(size);
    var claimed = 0u;
    if is_first_lane() & (together != 0u) {
        claimed = atomicAdd(&taken[step.depth], together);
    }
    // The sum can wrap only long after it has passed the end, which has spoiled the round.
    let start = 4u + subgroupBroadcastFirst(claimed) + subgroupExclusiveAdd(size);
    let room = arrayLength(&new_placements);
    if start <= room && size <= room - start {
        return start;
    }
    spoil();
    return 0u;
}

@compute @workgroup_size(GROUP)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    // Neighbouring invocations make a list. All sets of a level have as many parents as its first.
    let members = step.crew * parent_count(sets[step.first_set]);
    let first_list = group_number(group, groups) * (GROUP / members);
    let lists = min(GROUP / members, step.all_sets - min(first_list, step.all_sets));
    let list = invocation / members;
    var work = Work();
    if list < lists {
        work = find_work(first_list + list, invocation - list * members);
    }
    atomicStore(&lens[invocation], 0u);
    workgroupBarrier();

    let word_len = TURNS_IN_A_WORD * turn_len();
    var passed = 0u;
    var last_word = 0u;
    var count = 0u;
    for (; passed < work.share.reach; passed += word_len) {
        last_word = survivors(work, passed);
        count += countOneBits(last_word);
    }
    var to = 0u;
    if count != 0u {
        to = atomicAdd(&lens[list], count);
    }
    workgroupBarrier();

    // Here invocation i stands for list i.
    let len = atomicLoad(&lens[invocation]);
    let start = claim_room(len);
    if invocation < lists {
        starts[invocation] = start;
        new_heads[first_list + invocation] = Head(start, select(len, 0u, start == 0u));
    }
    workgroupBarrier();

    if count != 0u && starts[list] != 0u {
        let last = passed - word_len;
        to = copy(work, last, last_word, starts[list] + to);
        for (var first = 0u; first < last; first += word_len) {
            to = copy(work, first, survivors(work, first), to);
        }
    }
    sign_receipt(invocation);
}
