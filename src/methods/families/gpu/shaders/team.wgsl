// A *team* is a workgroup of 32 invocations, its *members*, that votes as one whatever its subgroups are.
//
// Most cards run it as one subgroup, or as half of one. Their compilers then drop its barriers, and the
// branch for narrower subgroups.
//
// All members reach each barrier and each subgroup operation together. The way there depends only on the
// workgroup's number, on the subgroups' width, on buffers that it only reads, and on `workgroupUniformLoad`.
//
// A card has little workgroup memory, and the less a team takes, the more teams run at a time. On an H100,
// 512 bytes more cost about a tenth of the speed. So the shaders use theirs for several things in turn.

const TEAM = 32u;

// Whether a subgroup's width must be counted, since the driver may report more. Lavapipe does so. A compiler
// knows only the reported width, so counting costs the branch in `vote`.
override COUNTS_WIDTH: bool = true;

// The member's number, its subgroup's width, and the number of that subgroup's first member.
var<private> member: u32;
var<private> width: u32;
var<private> leader: u32;

// For each eight members, their subgroup's ballots.
var<workgroup> votes: array<vec4<u32>, TEAM / 8u>;

// No standard says which invocations make a subgroup, or that they come in eights, so that is checked. If the
// check fails, the votes and shuffles are arbitrary. That harms only the sums, which the host then discards.
fn join_team(invocation: u32, lane: u32, lanes: u32) {
    // The remainder tells a compiler its range.
    member = invocation % TEAM;
    width = lanes;
    if COUNTS_WIDTH {
        width = countOneBits(subgroupBallot(true).x);
    }
    leader = invocation - lane;
    let all_lanes = ~0u >> (TEAM - clamp(width, 1u, TEAM));
    let in_order = subgroupBallot(subgroupBroadcastFirst(invocation) == leader).x;
    if width % 8u != 0u || lane != invocation % max(width, 1u) || in_order != all_lanes {
        atomicStore(&results[IRREGULAR], 1u);
    }
}

// Four ballots, each with a bit for each member.
fn vote(ayes: vec4<bool>) -> vec4<u32> {
    var ballots = vec4(
        subgroupBallot(ayes.x).x,
        subgroupBallot(ayes.y).x,
        subgroupBallot(ayes.z).x,
        subgroupBallot(ayes.w).x,
    );
    if width < TEAM {
        if member % 8u == 0u {
            votes[member / 8u] = ballots << vec4(leader);
        }
        // Another barrier must come before the next vote.
        workgroupBarrier();
        ballots = votes[0] | votes[1] | votes[2] | votes[3];
    }
    return ballots;
}
