// Clears the first words of a buffer, or adds their checksum to the receipt.

const GROUP = 256u;
const WORDS_PER_GROUP = 8192u;

override CLEARS: bool;

struct Step {
    words: u32,
}

var<immediate> step: Step;
@group(0) @binding(1) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(GROUP)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let first = group_number(group, groups) * WORDS_PER_GROUP;
    var checksum = 0u;
    for (var at = first + invocation; at < min(first + WORDS_PER_GROUP, step.words); at += GROUP) {
        if CLEARS {
            words[at] = 0u;
        } else {
            checksum += words[at] * (2u * at + 1u);
        }
    }
    if checksum != 0u {
        atomicAdd(&results[RECEIPT], checksum);
    }
    sign_receipt(invocation);
}
