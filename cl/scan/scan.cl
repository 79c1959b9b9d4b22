// What the scan kernels of both shapes share.
//
// Takes from C:
//   input_t   an element of the input
//   number    the type that is computed in
//   result_t  an element of the result
// From reduce/operators.cl:
//   state     a partial result

// A scan's operators need no index, threshold or constant.
INLINE state enter(input_t element)
{
    return lift(element, 0, (number)0, 0);
}

INLINE result_t leave(state total)
{
    return finish(total, 0);
}

// Adds an element to the running total, and returns what the scan gives for that element.
INLINE state advance(state *total, state element, bool exclusive)
{
    const state before = *total;
    *total = combine(before, element);
    return exclusive ? before : *total;
}

// One chunk of a bundle of lines.
typedef struct {
    offsets at; // Of its first element.
    index_t extent[SIDES];
    count_t chunk;
    count_t totals; // Where the totals of the bundle's chunks start, a tile's lines for each.
} scan_job;

INLINE count_t take_piece(scan_job *job, count_t *index, const scan_parameters *p, int side)
{
    const scan_side *cut = &p->side[side];
    const count_t piece = take_digit(index, cut->pieces);
    const index_t start = (index_t)piece * (index_t)cut->piece_length;
    move_along(&job->at, cut->stride, start);
    job->extent[side] = min((index_t)cut->piece_length, (index_t)cut->length - start);
    return piece;
}

INLINE scan_job find_job(const scan_parameters *p, count_t index)
{
    scan_job job = {{{0}}};
    const count_t inner = take_piece(&job, &index, p, INNER);
    job.chunk = take_piece(&job, &index, p, ALONG);
    const count_t bundle = index * (count_t)p->side[INNER].pieces.value + inner;
    job.totals = bundle * (count_t)p->side[ALONG].pieces.value * (count_t)p->tile_lines;

    take_piece(&job, &index, p, OUTER);
    job.at = add_offsets(job.at, locate(p->axes, p->rest, index));
    return job;
}
