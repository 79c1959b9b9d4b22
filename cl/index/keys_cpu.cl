// Turns one array of indices into keys, or adds it to them.
//
// From index/lookup_cpu.cl:
//   NOWHERE  the offset of a stray

KERNEL_OF(1)
index_keys(global uchar *restrict keys, global uint *restrict ledger,
           global const uchar *restrict indices, global stray_report *report, lookup_parameters p)
{
    lookup_share share;
    for (begin_share(&share, &p, get_group_id(0)); share.left > 0;) {
        found_block found;
        const int count = look_up(&share, &p, indices, report, &found);
        if (!found.may_have_strays && !p.adds_to_keys && p.key_width == sizeof(uint)) {
            // The keys are dense, and the walk follows them.
            global uint *run = (global uint *)keys + found.to[0];
            const long offset = p.offset[SOURCE];
            VECTORISED
            for (int i = 0; i < count; i++)
                run[i] = (uint)(offset + found.from[i]);
            continue;
        }
#pragma unroll 1
        for (int i = 0; i < count; i++)
            finish_key(keys, ledger, &p, found.to[i], (count_t)p.offset[SOURCE] + found.from[i],
                       found.from[i] == NOWHERE);
    }
}
