// A work-item ranks each element of a tiny line by counting those that precede it. So its picks
// come out in order.
//
// Takes from C:
//   NAME    the kernel's name
//   GROUP   work-items in a group
//   VOLUME  the most elements in a line
// From sort/keys.cl and the other files of select/:
//   key_t, to_key, key_less, LAST_KEY, BUFFERS, LINE_AT, EACH_JOB, EACH_HELD, write_pick

KERNEL_OF(GROUP) NAME(BUFFERS, select_parameters p)
{
    EACH_JOB (job) {
        const line_view line = LINE_AT(job);
        const int length = (int)p.length;
        key_t keys[VOLUME];
        EACH_HELD (e, VOLUME, VOLUME)
            keys[e] = e < length ? to_key(element_at(&p, line, e), p.order) : LAST_KEY;

        EACH_HELD (e, length, VOLUME) {
            int rank = 0;
            UNROLLED (other, VOLUME)
                rank +=
                    key_less(keys[other], keys[e]) | (other < e & key_equal(keys[other], keys[e]));
            if (rank < (int)p.k) write_pick(&p, line, rank, e);
        }
    }
}
