// Template: the type that the body sees for parameter NUMBER, and how it is made.
//
// Takes from C:
//   NUMBER          the parameter's place in the declaration, from 0
//   STORED          the type of its elements in memory
//   STORED_BYTES    their width
//   SEEN            their type in the body
//   IS_PLAIN        1 if the body sees one element of an array at a time
//   IS_WRITTEN      1 if it is declared `out` or `inout`
//   WHOLE_AXES      how many of its axes the body indexes itself
//   BUFFER          which of the kernel's buffers holds it
//   WORD            where its words begin in the argument block
//   FIRST_CARRIED   where the argument block has room for its elements, if it is a small host array
//   CARRIED_WORDS   how much room that is
//   BUFFERS         buffers that the kernel takes
//   CHECKS_BOUNDS   1 if indices into whole arrays are checked
//   OWN(widen)      makes a SEEN of a STORED
// From declared/arguments.cl:
//   FOLLOWS_OFFSET  1 for an index, or an array with "...": an offset gives its value
//   OWN             names something of this parameter
//   argument_block  the words that hold scalars, offsets, shapes and small host arrays
//   buffer_set      all the kernel's buffers
//   UNPACK          reads a value from the argument block

#if WHOLE_AXES

typedef struct {
    global SEEN *COPIED ndcl_first; // Of the STORED type, unless it is written.
    COPIED long ndcl_length[WHOLE_AXES];
    COPIED index_t ndcl_stride[WHOLE_AXES];
    const argument_block *COPIED ndcl_given;
#if CHECKS_BOUNDS
    global bounds_report *COPIED ndcl_report;
    COPIED uint ndcl_number;
#endif
} OWN(type);

INLINE SEEN OWN(element)(const OWN(type) * array, index_t offset)
{
#if CARRIED_WORDS && !defined(RUNS_ON_CPU)
    if (is_carried(array->ndcl_given, NUMBER)) {
        const ulong *words = array->ndcl_given->word + FIRST_CARRIED;
        const uint byte = (uint)(offset + (index_t)array->ndcl_given->word[WORD]) * STORED_BYTES;
        LOOK_UP(ulong, low, words, CARRIED_WORDS, byte / 8);
        LOOK_UP(ulong, high, words, CARRIED_WORDS, byte / 8 + 1);
        const ulong both[] = {*low, STORED_BYTES > 8 ? *high : 0};
        UNPACK(STORED, carried, both, byte % 8);
        return OWN(widen)(carried.element);
    }
#endif
    return OWN(widen)(((global const STORED *)array->ndcl_first)[offset]);
}

#if CHECKS_BOUNDS

INLINE SEEN OWN(checked_element)(const OWN(type) * array, long offset)
{
    return is_astray(offset) ? (SEEN)0 : OWN(element)(array, (index_t)offset);
}

INLINE global SEEN *OWN(checked_place)(const OWN(type) * array, long offset)
{
    return is_astray(offset) ? (global SEEN *)array->ndcl_report->sink : array->ndcl_first + offset;
}

#endif

#else

typedef SEEN OWN(type);

#endif

#if IS_PLAIN || WHOLE_AXES

INLINE global STORED *OWN(start)(const buffer_set *buffers, const argument_block *given)
{
    return START_AT(STORED, buffers->of[BUFFER], (long)given->word[WORD]);
}

#endif

// A value that needs no load: a scalar, an index or a whole array. `offset` is the element's, in
// the parameter's column.
INLINE OWN(type)
    OWN(make_value)(const buffer_set *buffers, const argument_block *given, index_t offset)
{
#if WHOLE_AXES
    OWN(type) array;
    array.ndcl_first = (global SEEN *)(OWN(start)(buffers, given) + offset);
#if CARRIED_WORDS && defined(RUNS_ON_CPU)
    // A CPU has one address space, and a choice at each load would not become vectors.
    if (is_carried(given, NUMBER))
        array.ndcl_first = (global SEEN *)START_AT(STORED, (size_t)(given->word + FIRST_CARRIED),
                                                   (long)given->word[WORD] + offset);
#endif
    array.ndcl_given = given;
#if CHECKS_BOUNDS
    array.ndcl_report = buffers->of[BUFFERS - 1];
    array.ndcl_number = NUMBER;
#endif
    UNROLLED (axis, WHOLE_AXES) {
        array.ndcl_length[axis] = given->word[WORD + 1 + 2 * axis];
        array.ndcl_stride[axis] = (index_t)given->word[WORD + 2 + 2 * axis];
    }
    return array;
#elif FOLLOWS_OFFSET
    return (long)given->word[WORD] + offset;
#elif IS_WRITTEN
    return (SEEN)0;
#else
    UNPACK(SEEN, scalar, given->word + WORD, 0);
    return scalar.element;
#endif
}
