// Prepares a scatter's ledger. A CPU needs only its head.
//
// Takes from C:
//   GROUP  work-items in a group
//   DEPTH  words that each one writes

KERNEL_OF(GROUP) index_clear(global uint *ledger, clear_parameters p)
{
    const count_t first = (count_t)p.first + GROUP_INDEX * (GROUP * DEPTH);
    UNROLLED (k, DEPTH) {
        const count_t word = first + k * GROUP + (count_t)get_local_id(0);
        if (word >= LEDGER_CLAIMS && word < (count_t)p.end) ledger[word] = 0;
    }
    if (first > 0 || get_local_id(0) > 0) return;
    UNROLLED (word, LEDGER_CLAIMS)
        ledger[word] = p.head[word];
}
