// A loop over a work-item's part of `count` independent indices. Past the end it repeats the last
// index, which lets all its loads be issued together.
//
// Takes from C:
//   GROUP  work-items in a group
//   DEPTH  indices for each work-item

#define FOR_EACH(index, count, share, statement)                                                   \
    if (count)                                                                                     \
        UNROLLED (d, DEPTH) {                                                                      \
            const count_t index =                                                                  \
                min((GROUP_INDEX * DEPTH + d) * GROUP + (count_t)get_local_id(0),                  \
                    (count_t)((count)-1));                                                         \
            statement;                                                                             \
        }

// Loops over a batch, which is always full and stays in registers.
#define IN_BATCH(index, count) UNROLLED (index, DEPTH)
#define SCATTERED IN_BATCH
