// What a tile's networks sort. An entry is a key with the element's position in its line to break
// ties, so any way of sorting entries is stable.
//
// Takes from C:
//   WIDTH, GROUP, DEPTH
// From sort/keys.cl and sort/compact.cl:
//   key_t, to_key, key_less, key_equal, LAST_KEY, COMPACT

// A slot is left empty after each row of banks, since work-items store their entries DEPTH apart.
#define ROW_SLOTS (WIDTH <= 2 || COMPACT ? 32 : 16)
#define PADDED(slot) ((slot) + (uint)(slot) / ROW_SLOTS)
#define TILE_SLOTS PADDED(GROUP *DEPTH)

#if WIDTH <= 4

#if WIDTH <= 2 || COMPACT
typedef uint entry;
#else
typedef ulong entry;
#endif
#define LAST_ENTRY (~(entry)0)

typedef struct {
    entry entries[TILE_SLOTS];
} tile_t;

INLINE entry to_entry(element_t bits, uint position, key_order order)
{
#if COMPACT
    return compact_key(bits, position, order);
#else
    return (entry)to_key(bits, order) << 4 * sizeof(entry) | position;
#endif
}

#define position_of(item) ((ushort)(item))
#define ELEMENT_IN(tile, padded_slot) (tile)->entries[padded_slot]
#define comes_before(a, b) ((a) < (b))

INLINE void put_in_order(entry *a, entry *b)
{
    const entry first = min(*a, *b);
    *b = max(*a, *b);
    *a = first;
}

INLINE entry get_padded(local const tile_t *tile, int padded_slot)
{
    return tile->entries[padded_slot];
}

INLINE void put(local tile_t *tile, int padded_slot, entry item)
{
    tile->entries[padded_slot] = item;
}

#else

typedef struct {
    COPIED key_t key;
    COPIED uint position;
} entry;
#define LAST_ENTRY ((entry){LAST_KEY, USHRT_MAX})

typedef struct {
    key_t keys[TILE_SLOTS];
    ushort positions[TILE_SLOTS];
} tile_t;

INLINE entry to_entry(element_t bits, uint position, key_order order)
{
    return (entry){to_key(bits, order), position};
}

#define position_of(item) ((item).position)
#define ELEMENT_IN(tile, padded_slot) (tile)->keys[padded_slot]

INLINE bool comes_before(entry a, entry b)
{
    return key_less(a.key, b.key) | (key_equal(a.key, b.key) & (a.position < b.position));
}

INLINE void put_in_order(entry *a, entry *b)
{
    const bool swaps = comes_before(*b, *a);
    const key_t key = a->key;
    const uint position = a->position;
    a->key = swaps ? b->key : key;
    a->position = swaps ? b->position : position;
    b->key = swaps ? key : b->key;
    b->position = swaps ? position : b->position;
}

INLINE entry get_padded(local const tile_t *tile, int padded_slot)
{
    return (entry){tile->keys[padded_slot], tile->positions[padded_slot]};
}

INLINE void put(local tile_t *tile, int padded_slot, entry item)
{
    tile->keys[padded_slot] = item.key;
    tile->positions[padded_slot] = item.position;
}

#endif

INLINE entry get(local const tile_t *tile, int slot)
{
    return get_padded(tile, PADDED(slot));
}
