// As jobs_gpu.cl, for a CPU, where a group is one work-item.

#define EACH_JOB(job)                                                                              \
    const count_t first_job = GROUP_INDEX * p.share;                                               \
    for (count_t job = first_job; job < min(first_job + p.share, (count_t)p.jobs); job++)
#define EACH_GROUP_JOB EACH_JOB

#define EACH_HELD(e, count, most) for (int e = 0; e < (count); e++)
#define EACH_IN_SEGMENT(e)                                                                         \
    VECTORISED                                                                                     \
    for (int e = 0; e < SEGMENT; e++)

#define MEET(fences)
