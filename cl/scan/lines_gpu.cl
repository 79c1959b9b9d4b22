// Each work-item scans one short line of `rest`, with DEPTH loads in flight.
//
// Takes from C:
//   GROUP     work-items in a group
//   DEPTH     accesses that a work-item has in flight
//   input_t   an element of the input
//   result_t  an element of the result
// From reduce/operators.cl:
//   state     a partial result

KERNEL_OF(GROUP)
scan_lines(global result_t *result, global const input_t *input, global state *totals,
           scan_parameters p)
{
    const count_t line = GROUP_INDEX * GROUP + (count_t)get_local_id(0);
    const offsets at = locate(p.axes, p.rest, inside(p.rest, line, 1));
    input += p.offset[SOURCE] + at.of[SOURCE];
    result += p.offset[TARGET] + at.of[TARGET];

    const scan_side along = p.side[ALONG];
    const int length = line < (count_t)p.rest.count ? along.length : 0;
    state total = identity();
#pragma unroll 1
    for (int first = 0; first < along.length; first += DEPTH) {
        input_t loaded[DEPTH];
        UNROLLED (d, DEPTH) {
            if (first + d < length) loaded[d] = input[(first + d) * (index_t)along.stride[SOURCE]];
        }
        UNROLLED (d, DEPTH) {
            if (first + d >= length) continue;
            result[(first + d) * (index_t)along.stride[TARGET]] =
                leave(advance(&total, enter(loaded[d]), p.exclusive));
        }
    }
}
