// Finds the parents of a batch's lists, one for each member, and numbers their quads in one sequence.
//
// The shader that includes this has the function `line_of`, which gives half the line of a set's bit.

struct Batch {
    growth: u32,
    // The rank of its first set.
    first: u32,
    len: u32,
}

struct Parent {
    // From a quad's number in the sequence to its place in `quads`.
    offset: u32,
    // The number after its last quad, times 32, plus half the line of the column that it lacks.
    end: u32,
}

// The host gives a batch no more parents than the team has members.
var<workgroup> parents: array<Parent, TEAM>;

fn set_of(batch: Batch, list: u32) -> u32 {
    return sets[step.first_set + batch.first + list];
}

// The member's parent, as if it began the sequence. It is empty if there is none.
fn find_parent(batch: Batch) -> Parent {
    let list = member / step.parents;
    if list >= batch.len || !has_list(set_of(batch, list)) {
        return Parent();
    }
    let columns = set_of(batch, list);
    var rest = columns;
    for (var earlier = list * step.parents; earlier < member; earlier++) {
        rest &= rest - 1u;
    }
    let head = head_of(batch.growth, columns ^ (rest & (0u - rest)));
    // The limit keeps the numbers within their 27 bits.
    let end = min(quads_for(head.len), step.most_quads + 1u);
    return Parent(head.first_quad, 32u * end + line_of(batch.growth, countTrailingZeros(rest) % LINES));
}

fn add_earlier(sum: u32, distance: u32) -> u32 {
    parents[member].end = sum;
    workgroupBarrier();
    let earlier = parents[(member - distance) % TEAM].end;
    workgroupBarrier();
    return sum + select(0u, earlier, member >= distance);
}

// The sum of the numbers of all members before this one.
fn sum_before(number: u32) -> u32 {
    return add_earlier(add_earlier(add_earlier(add_earlier(add_earlier(number, 1u), 2u), 4u), 8u), 16u) - number;
}

// The number after the last quad of a list's parents.
fn end_of(list: u32) -> u32 {
    return workgroupUniformLoad(&parents[(list + 1u) * step.parents - 1u].end) / 32u;
}

// The batch is empty if it is beyond the last, or has too much work for a workgroup.
fn open_batch(number: u32) -> Batch {
    if number >= step.all_batches {
        return Batch();
    }
    let growth = number / step.batches;
    let first = (number - growth * step.batches) * step.batch_len;
    let batch = Batch(step.first_growth + growth, first, min(step.batch_len, step.sets - first));
    let parent = find_parent(batch);
    let start = sum_before(parent.end / 32u);
    parents[member] = Parent(parent.offset - start, parent.end + 32u * start);
    if end_of(batch.len - 1u) > step.most_quads {
        spoil();
        return Batch();
    }
    return batch;
}
