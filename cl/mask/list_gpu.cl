// The indices of the marked elements. Each work-item lists one word's places on a stage, so that
// neighbouring work-items then write neighbouring results, however dense the marks are.
//
// Takes from C:
//   GROUP      work-items in a group
// From mask/marks.cl:
//   mark_word  32 marks, and the number before them

// The padding keeps the places of full words in different banks.
INLINE uint on_stage(uint rank)
{
    return rank + rank / WORD_MARKS * 2;
}

KERNEL_OF(GROUP)
mask_list(global const mark_word *words, global const ulong *starts, global const void *unused,
          global long *result, list_parameters p)
{
    local ushort stage[GROUP * (WORD_MARKS + 2)];
    const int item = get_local_id(0);
    const count_t first = GROUP_INDEX * GROUP, end = min(first + GROUP, (count_t)p.words);

    mark_word own = 0;
    uint before = 0, count = 0;
    if (first < end) {
        const mark_word last = words[end - 1];
        if (first + item < end) own = words[first + item];
        before = words[first].y;
        count = last.y + popcount(last.x) - before;
        result += (starts[first / CHUNK_WORDS] + before) * p.step;
    }
    for (uint bits = own.x, rank = own.y - before; bits; bits &= bits - 1, rank++)
        stage[on_stage(rank)] = item * WORD_MARKS + lowest_mark(bits);
    barrier(CLK_LOCAL_MEM_FENCE);

    count_t team = item, teams = GROUP;
    const int member = take_digit(&team, p.team);
    take_digit(&teams, p.team);
    const int axes = team < min(teams, (count_t)count) ? p.rank : 0;
#pragma unroll 1
    for (int next = member; next < axes; next += (int)p.team.value) {
        LOOK_UP(listed_axis, found, p.axes, MAX_AXES, next);
        const listed_axis axis = *found;
        global long *indices = result + next * p.axis_step;
#pragma unroll 1
        for (uint rank = team; rank < count; rank += teams)
            indices[rank * (uint)p.step] =
                index_along(&axis, first * WORD_MARKS + stage[on_stage(rank)]);
    }
}
