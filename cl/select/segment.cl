// Where a work-item's segment lies.

// The last is moved back to end with its line, and its mask leaves out the elements that it shares.
typedef struct {
    index_t start;
    uint mask;
} segment;

INLINE segment place_segment(index_t start, index_t stop)
{
    const index_t moved = max(min(start, stop - SEGMENT), (index_t)0);
    const int count = (int)clamp(stop - start, (index_t)0, (index_t)SEGMENT);
    return (segment){moved, count ? ~0U >> (SEGMENT - count) << (int)(start - moved) : 0};
}
