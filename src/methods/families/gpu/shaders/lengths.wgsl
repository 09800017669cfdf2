// The table of a row set with under two loose rows. Its lists have every queen, so
//
//     table[S] += the length of list(S)

const GROUP = 64u;

fn add_length(growth: u32, columns: u32) {
    let len = head_of(growth, columns).len;
    if len > step.longest {
        spoil();
    }
    if cell_of[columns] < growths[growth].cells {
        atomicAdd(&entries[growths[growth].first_entry + cell_of[columns] * PARTNERS], len);
    }
}

@compute @workgroup_size(GROUP)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let list = group_number(group, groups) * GROUP + invocation;
    if list < step.all_batches {
        add_length(step.first_growth + list / step.sets, sets[step.first_set + list % step.sets]);
    }
    sign_receipt(invocation);
}
