// Reading indices and keys of any width.
//
// Takes from C:
//   WIDE  1 if indices have 64 bits

enum { STRAY = -1 };

INLINE long extend_sign(ulong bits, const index_rule *rule)
{
    return (long)((bits ^ rule->sign_bit) - rule->sign_bit);
}

INLINE long place_outsider(long index, const index_rule *rule, global stray_report *report)
{
    const ulong length = rule->range.length;
    const bool is_negative = rule->range.is_signed && index < 0;
    if (rule->strays == STRAYS_ARE_CLIPPED) return is_negative ? 0 : length - 1;
    if (rule->strays == STRAYS_ARE_WRAPPED) {
        const ulong remainder = (ulong)(is_negative ? ~index : index) % length;
        return is_negative ? length - 1 - remainder : remainder;
    }
    if (rule->strays == STRAYS_ARE_REPORTED) report_stray(report, rule->range, index);
    return STRAY;
}

INLINE ulong count_from_start(long index, const index_rule *rule)
{
    return (ulong)index + (index < 0 ? rule->lift : 0);
}

// The index's place along the axis, or STRAY.
INLINE long find_place(long index, const index_rule *rule, global stray_report *report)
{
    const ulong place = count_from_start(index, rule);
    return place < (ulong)rule->range.length ? (long)place : place_outsider(index, rule, report);
}

INLINE count_t load_key(global const uchar *keys, count_t at, int width)
{
    return WIDE && width == 8 ? ((global const ulong *)keys)[at] : ((global const uint *)keys)[at];
}

INLINE void store_key(global uchar *keys, count_t at, int width, count_t key)
{
    if (WIDE && width == 8)
        ((global ulong *)keys)[at] = key;
    else
        ((global uint *)keys)[at] = (uint)key;
}

// Stores an element's key, or what stands for a stray.
INLINE void finish_key(global uchar *keys, global uint *ledger, const lookup_parameters *p,
                       count_t at, count_t key, bool is_stray)
{
    if (p->adds_to_keys) {
        const count_t begun = load_key(keys, at, p->key_width);
        is_stray |= begun == (p->key_width == 8 ? (count_t)-1 : UINT_MAX);
        key += begun;
    }
    if (is_stray && p->vetoes) ledger[LEDGER_VETO] = 1;
    store_key(keys, at, p->key_width, !is_stray ? key : p->vetoes ? 0 : (count_t)-1);
}
