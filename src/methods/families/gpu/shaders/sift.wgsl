// Makes a list of a batch, and hands it on a *span* of 32 placements at a time.
//
// In each *turn* the team tests the next 32 quads of the sequence, however long each parent is, and pushes
// the survivors onto a stack. Whenever a span waits there, it is taken.
//
// The shader that includes this has the functions `is_wanted` and `take_span`. The latter may overwrite
// its span, and must pass a barrier after it has last read the stack.

const SPAN = TEAM;

// About a fifth of a turn's 128 placements survive, so the stack has no room for all. A turn that makes
// it full is taken again, with only as many quads as are sure to fit. Several members may have written
// to the places from `FULL` on, which nobody reads.
const STACK = 3u * SPAN;
const FULL = STACK - 8u;
const SURE_QUADS = (FULL - SPAN) / 4u;

// Two words for each placement. The last word passes the height from the last member to all.
var<workgroup> stack: array<u32, 2u * STACK>;

// The parent of the member's last quad. That of its next is not earlier.
var<private> parent: u32;

fn put(at: u32, placement: Placement, is_kept: bool) -> u32 {
    if is_kept {
        stack[2u * at] = placement.x;
        stack[2u * at + 1u] = placement.y;
    }
    return at + u32(is_kept);
}

// Adds each member's queen to those of its placements that have room, and pushes them. Returns the height.
fn push(quad: Quad, queen: vec2<u32>, height: u32) -> u32 {
    let rising = vec4(quad[0].xz, quad[1].xz);
    let falling = vec4(quad[0].yw, quad[1].yw);
    let has_room = ((~rising & queen.xxxx) | (~falling & queen.yyyy)) == vec4(0u);
    let kept = has_room & is_wanted(rising - queen.x, falling - queen.y);
    let before = countOneBits(vote(kept) & vec4((1u << member) - 1u));
    var at = min(FULL, height + before.x + before.y + before.z + before.w);
    at = put(at, quad[0].xy - queen, kept.x);
    at = put(at, quad[0].zw - queen, kept.y);
    at = put(at, quad[1].xy - queen, kept.z);
    at = put(at, quad[1].zw - queen, kept.w);
    if member == TEAM - 1u {
        stack[2u * STACK - 1u] = at;
    }
    return workgroupUniformLoad(&stack[2u * STACK - 1u]);
}

// Members beyond the `end` repeat the last quad, with a queen that fits nowhere. That spares a branch.
fn take_turn(first: u32, end: u32, queen: vec2<u32>, height: u32) -> u32 {
    let number = min(first + member, end - 1u);
    var found = Parent();
    loop {
        found = parents[parent];
        parent++;
        continuing {
            break if 32u * number + 31u < found.end;
        }
    }
    parent--;
    // WGSL reduces a shift's distance itself, but naga leaves that to the driver, which need not.
    let line = found.end % 32u;
    let falling = select(1u << 31u, queen.y >> line, first + member < end);
    return push(quads[found.offset + number], vec2(queen.x << line, falling), height);
}

// Makes a list from the quads `start` to `end`, and returns its length. `queen` is on the first column.
fn make_list(list: u32, start: u32, end: u32, queen: vec2<u32>) -> u32 {
    parent = list * step.parents;
    var first = start;
    var height = 0u;
    var len = 0u;
    // The turns have a loop of their own, so that a compiler need not carry the sums of `pairs.wgsl` through it.
    loop {
        while (height < SPAN) & (first < end) {
            let earlier_parent = parent;
            var new_height = take_turn(first, end, queen, height);
            if new_height >= FULL {
                parent = earlier_parent;
                new_height = take_turn(first, min(end, first + SURE_QUADS), queen, height);
                first -= TEAM - SURE_QUADS;
            }
            height = new_height;
            first += TEAM;
        }
        if height == 0u {
            break;
        }
        // Only the last span may be short.
        let span_len = min(height, SPAN);
        height -= span_len;
        take_span(height, span_len, len);
        len += span_len;
    }
    return len;
}
