// The rows of a padded array.
//
// Takes from C:
//   source_t  an element

typedef pad_parameters row_parameters;

#define fills_margins(p) ((p)->mode == PAD_CONSTANT)
#define margin_value(p) element_from((p)->value)
#define skips_middles(p) false

// Brings an index from outside an axis of that length into it.
INLINE index_t fold_index(index_t index, count_t length, int mode)
{
    if (mode == PAD_EDGE) return index < 0 ? 0 : length - 1;

    // Each pattern is periodic, and mirrors itself about the start or just before it.
    const count_t period =
        mode == PAD_WRAP ? length : max(2 * (length - (mode == PAD_REFLECT)), (count_t)1);
    count_t place = index < 0 ? -index - (mode != PAD_REFLECT) : index;
    if (place >= period) place -= period;
    if (place >= period) place %= period;
    if (mode == PAD_WRAP) return index < 0 ? length - 1 - place : place;
    return place < length ? place : period - place - (mode == PAD_SYMMETRIC);
}

INLINE row_place find_row(const row_parameters *p, count_t index)
{
    const index_t channels = (index_t)p->channels.value, low = (index_t)p->before * channels;
    row_place row = {0, 0, low, low + (index_t)p->source_length * channels};
#pragma unroll 1
    for (int n = 0; n < p->rows.rank; n++) {
        LOOK_UP(padded_axis, axis, p->axes, LENGTH_OF(p->axes), n);
        const index_t digit = take_digit(&index, axis->length);
        index_t from = digit - (index_t)axis->before;
        if ((count_t)from >= (count_t)axis->source_length) {
            if (fills_margins(p)) row.high = low;
            from =
                fills_margins(p) ? 0 : fold_index(from, (count_t)axis->source_length, (int)p->mode);
        }
        row.target += digit * (index_t)axis->stride[TARGET];
        row.source += from * (index_t)axis->stride[SOURCE];
    }
    return row;
}

// The source's column for one of the target's, which is in the middle unless margins are copied.
INLINE index_t source_column(const row_parameters *p, index_t column)
{
    count_t pixel = column;
    const index_t channel = take_digit(&pixel, p->channels);
    index_t from = (index_t)pixel - (index_t)p->before;
    if ((count_t)from >= (count_t)p->source_length)
        from = fold_index(from, (count_t)p->source_length, (int)p->mode);
    return from * (index_t)p->channels.value + channel;
}

#define middle_column(p, column) ((column) - (index_t)(p)->before * (index_t)(p)->channels.value)
