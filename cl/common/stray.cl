// Reporting an index that is out of range. It follows common/stray.h.

// The first to come is kept until the host has read it.
INLINE void report_stray(global stray_report *report, index_range range, long index)
{
    if (atomic_xchg(&report->is_taken, 1)) return;
    report->index = index;
    UNROLLED (word, LENGTH_OF(range.function))
        report->range.function[word] = range.function[word];
    report->range.length = range.length;
    report->range.axis = range.axis;
    report->range.is_signed = range.is_signed;
    report->range.complaint = range.complaint;
}
