// The table of a row set with under two loose rows. Its lists have every queen, so
//
//     table[S] += the length of list(S)

const GROUP = 64u;

fn add_length(stem: u32, rank: u32) {
    let cell = cell_of[sets.ordered[step.first_set + rank]];
    if cell < stems[stem].cells {
        atomicAdd(&entries[stems[stem].first_entry + cell * PARTNERS], checked_head(stem, rank).len);
    }
}

@compute @workgroup_size(GROUP)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let list = group_number(group, groups) * GROUP + invocation;
    if list < step.all_lists {
        add_length(list / step.lists, list % step.lists);
    }
    if invocation == 0u {
        atomicAdd(&spoiled[FINISHED], 1u);
    }
}
