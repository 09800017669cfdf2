// How invocations share the parents of a list. Each parent has a *crew* of `step.crew` invocations, and
// in each *turn* each of those tests four neighbouring placements, a *quad*.

// An invocation's share of a parent is every `step.crew`-th quad from `first` on.
struct Share {
    first: u32,
    // The placements from there to the parent's end.
    reach: u32,
    // The column that the parent lacks, as a bit of a set.
    column: u32,
}

struct Quad {
    rising: vec4<u32>,
    falling: vec4<u32>,
    // Which of them are of the parent, and leave the new queen's square free.
    kept: vec4<bool>,
}

// The list of the empty set is its one parent's.
fn parent_count(columns: u32) -> u32 {
    return max(1u, countOneBits(columns));
}

// `member` numbers the invocations of all crews. Any beyond those get an empty share.
fn share_of(growth: u32, columns: u32, member: u32) -> Share {
    let parent = member / step.crew;
    if parent >= parent_count(columns) {
        return Share();
    }
    var rest = columns;
    for (var earlier = 0u; earlier < parent; earlier++) {
        rest &= rest - 1u;
    }
    let head = head_of(growth, columns ^ lowest(rest));
    if head.len > step.longest_parent {
        spoil();
        return Share();
    }
    let position = member - parent * step.crew;
    let reach = head.len - min(4u * position, head.len);
    return Share(head.start / 4u + position, reach, firstTrailingBit(rest) % LINES);
}

// The placements that a crew passes in a turn.
fn turn_len() -> u32 {
    return 4u * step.crew;
}

// Tests the quad that lies so many placements into the share.
fn sift(share: Share, passed: u32, queen: Placement) -> Quad {
    let exists = vec4(0, 1, 2, 3) < vec4(i32(share.reach) - i32(passed));
    var quad = Quad();
    if exists.x {
        let four = quads[share.first + passed / 4u];
        quad.rising = vec4(four[0].x, four[1].x, four[2].x, four[3].x);
        quad.falling = vec4(four[0].y, four[1].y, four[2].y, four[3].y);
    }
    quad.kept = exists & (((quad.rising & queen.xxxx) | (quad.falling & queen.yyyy)) == vec4(0u));
    return quad;
}
