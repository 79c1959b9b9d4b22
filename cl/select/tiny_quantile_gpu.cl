// Template: a work-item sorts a tiny line in its registers, and reads off the quantiles.
//
// Takes from C:
//   NAME    the kernel's name
//   GROUP   work-items in a group
//   VOLUME  the most elements in a line
// From the other files of select/:
//   BUFFERS, LINE_AT, EACH_JOB, EACH_HELD, word_t, key_of, position, write_quantile

KERNEL_OF(GROUP) NAME(BUFFERS, select_parameters p)
{
    EACH_JOB (job) {
        const line_view line = LINE_AT(job);
        const int length = (int)p.length;
        element_t elements[VOLUME];
        word_t keys[VOLUME];
        UNROLLED (e, VOLUME) {
            elements[e] = e < length ? element_at(&p, line, e) : 0;
            keys[e] = 0;
        }

        int valid = 0;
        EACH_HELD (e, length, VOLUME) {
            word_t key = key_of(&p, elements[e]);
            valid += key <= last_valid_key(&p);
            EACH_HELD (before, e, VOLUME) {
                const word_t least = min(keys[before], key);
                key = max(keys[before], key);
                keys[before] = least;
            }
            keys[e] = key;
        }

        for (int which = 0; which < p.goal.count; which++) {
            const position at = find_position(&p, which, valid);
            word_t lower = 0, upper = 0;
            UNROLLED (e, VOLUME) {
                lower = e == (int)at.rank ? keys[e] : lower;
                upper = e == (int)at.rank ? keys[min(e + 1, VOLUME - 1)] : upper;
            }
            write_quantile(&p, line, which, valid, at, lower, upper);
        }
    }
}
