// Checking the indices of whole arrays.

// An index that is out of bounds adds this to an offset, which true steps never make up for.
#define ASTRAY (LONG_MIN / 32)

INLINE bool is_astray(long offset)
{
    return offset < ASTRAY / 2;
}

INLINE long ndcl_checked_step(global bounds_report *report, uint parameter, int axis, long index,
                              long length, long stride)
{
    if (index >= 0 && index < length) return index * stride;
    if (atomic_cmpxchg(&report->culprit, 0, parameter + 1) == 0) {
        report->axis = axis;
        report->index = index;
    }
    return ASTRAY;
}
