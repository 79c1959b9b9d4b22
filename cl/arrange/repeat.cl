// Lists the element that each place of a repeat's result comes from, which is its owner. `ends`
// are the running sums of the counts, so an owner's places end at its own.
//
// Takes from C:
//   GROUP  work-items in a group

// It is `least` or a later one. Strides that double find a near owner soon.
INLINE long find_owner(global const long *ends, long owners, long least, long stride, long place)
{
    while (least + stride < owners && ends[least + stride - 1] <= place) {
        least += stride;
        stride *= 2;
    }
    for (long span = min(stride, owners - least); span > 1; span -= span / 2)
        least += ends[least + span / 2 - 1] <= place ? span / 2 : 0;
    return least;
}

KERNEL_OF(GROUP)
arrange_repeat(global long *owner_of, global const long *ends, repeat_parameters p)
{
    const long first = ((long)GROUP_INDEX * GROUP + get_local_id(0)) * p.share;
    long owner = -1, end = 0;
    for (long place = first; place < min(first + p.share, p.count); place++) {
        if (place >= end) {
            owner = find_owner(ends, p.owners, owner + 1, place == first ? p.owners : 1, place);
            end = ends[owner];
        }
        owner_of[place] = owner;
    }
}
