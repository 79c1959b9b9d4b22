// Turns one array of indices into keys, or adds it to them.
//
// Takes from C:
//   GROUP  work-items in a group
//   DEPTH  indices that each one reads

KERNEL_OF(GROUP)
index_keys(global uchar *restrict keys, global uint *ledger, global const uchar *restrict indices,
           global stray_report *report, lookup_parameters p)
{
    const count_t first = GROUP_INDEX * (GROUP * DEPTH) + (count_t)get_local_id(0);
    if (first >= (count_t)p.all.count) return;

    offsets at[DEPTH];
    index_t place[DEPTH];
    look_up(&p, indices, report, first, GROUP, DEPTH, at, place);
    UNROLLED (k, DEPTH) {
        const index_t key =
            (index_t)p.offset[SOURCE] + at[k].of[SOURCE] + place[k] * (index_t)p.stride;
        if (first + k * GROUP < (count_t)p.all.count)
            finish_key(keys, ledger, &p, at[k].of[TARGET], key, place[k] == STRAY);
    }
}
