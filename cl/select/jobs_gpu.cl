// How a GPU shares out jobs, for the kernels that serve both kinds of device.
//
// Takes from C:
//   GROUP  work-items in a group
// From select/select.cl:
//   ITEM

// Each is followed by the block that does the job, which is a work-item's or a whole group's.
#define EACH_JOB(job)                                                                              \
    const count_t job = GROUP_INDEX * GROUP + ITEM;                                                \
    if (job < (count_t)p.jobs)
#define EACH_GROUP_JOB(job) const count_t job = min(GROUP_INDEX, (count_t)p.jobs);

// Loops over a few elements that a work-item holds.
#define EACH_HELD(e, count, most)                                                                  \
    UNROLLED (e, most)                                                                             \
        if (e < (count))
#define EACH_IN_SEGMENT(e) UNROLLED (e, SEGMENT)

#define MEET(fences) barrier(fences)
