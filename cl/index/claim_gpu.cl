// Finds the last position of each key, which is the one that a put writes. A slot keeps the largest
// position that claims it, in whatever order they come.
//
// Takes from C:
//   GROUP  work-items in a group
//   DEPTH  positions that each one handles

// Multiplying by 2^64 over the golden ratio spreads evenly spaced keys.
INLINE ulong scramble(count_t key)
{
    return key * 0x9E3779B97F4A7C15UL;
}

// A hashed slot belongs to the first key that reaches it, and others try the next.
INLINE void claim(global uint *claims, global const uchar *keys, const claim_parameters *p,
                  count_t key, uint position)
{
    uint slot = (uint)key;
    if (p->hash_shift) {
        for (slot = scramble(key) >> p->hash_shift;; slot = (slot + 1) & ((uint)p->slots - 1)) {
            const uint holder = atomic_cmpxchg(&claims[slot], 0, position + 1);
            if (!holder) return;
            if (load_key(keys, holder - 1, p->key_width) == key) break;
        }
    }
    atomic_max(&claims[slot], position + 1);
}

// Atomics on one address run one after the other, so a group first settles its own repeats. It may
// miss some, where different keys meet in its table.
KERNEL_OF(GROUP)
index_claim(global uint *ledger, global const uchar *restrict keys, claim_parameters p)
{
    enum { TILE = GROUP * DEPTH };
    local uint latest[TILE];
    const uint first = (uint)GROUP_INDEX * TILE + get_local_id(0), count = (uint)p.count;
    keys += p.first * p.key_width;

    count_t key[DEPTH];
    uint bucket[DEPTH];
    UNROLLED (k, DEPTH) {
        key[k] = load_key(keys, min(first + k * GROUP, max(count, 1U) - 1), p.key_width);
        bucket[k] = (uint)(scramble(key[k]) >> 32) / (UINT_MAX / TILE + 1);
        latest[k * GROUP + get_local_id(0)] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED (k, DEPTH) {
        if (first + k * GROUP < count) atomic_max(&latest[bucket[k]], first + k * GROUP);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED (k, DEPTH) {
        const uint position = first + k * GROUP, rival = latest[bucket[k]];
        if (position < count && (rival == position || load_key(keys, rival, p.key_width) != key[k]))
            claim(ledger + LEDGER_CLAIMS, keys, &p, key[k], position);
    }
}
