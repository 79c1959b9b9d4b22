// Totals in a group's local memory, in slots. Each word of a slot has several copies side by side,
// which different work-items use, so that equal values do not queue for one bank.

#define UNCLAIMED 0

// An integer of several words is added to one word at a time. Each carries once it has been seen to
// overflow, so the sum is right in the end, in whatever order the additions came.
#define ADD_WORDS(first, step, count, addend)                                                      \
    uint carry = 0;                                                                                \
    UNROLLED (w, count) {                                                                          \
        const uint part = (addend)[w] + carry;                                                     \
        carry = part < carry;                                                                      \
        if (w == 0 || part) carry = atomic_add((first) + w * (step), part) > ~part;                \
    }

INLINE local uint *find_copy(local uint *room, const tally_parameters *p, uint slot, uint copy)
{
    return room + (slot << p->copy_bits | (copy & ((1U << p->copy_bits) - 1)));
}

INLINE uint word_step(const tally_parameters *p)
{
    return p->slots << p->copy_bits;
}

// Where there are too many bins for a slot each, a slot serves the first bin that asks for it. That
// is likely to be a frequent one, whose additions would be slow in global memory.
INLINE bool claim_slot(local uint *owners, const tally_parameters *p, count_t bin, uint *slot)
{
    if (bin >= UINT_MAX) return false;
    const uint tag = (uint)bin + 1;
    *slot = mul_hi(tag * 2654435761U, (uint)p->slots);
    const uint owner = atomic_cmpxchg(&owners[*slot], UNCLAIMED, tag);
    return owner == UNCLAIMED || owner == tag;
}
