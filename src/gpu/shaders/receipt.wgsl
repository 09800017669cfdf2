// What every shader has. Its first binding is its job's results, which begin with the receipt.

const RECEIPT = 0u;

@group(0) @binding(0) var<storage, read_write> results: array<atomic<u32>>;

// A dispatch has more workgroups than one dimension allows, and perhaps a few more than it needs.
fn group_number(group: vec3<u32>, groups: vec3<u32>) -> u32 {
    return group.x + group.y * groups.x;
}

// Each workgroup counts itself once all its invocations are through.
fn sign_receipt(invocation: u32) {
    workgroupBarrier();
    if invocation == 0u {
        atomicAdd(&results[RECEIPT], 1u);
    }
}
