// Copies box by box. A box is gathered in the target's order on a stage that stays in the cache,
// and is written from there. So memory sees only long runs, whatever the layout.
//
// Takes from C:
//   VOLUME       elements in a stage
//   TARGET_SIDE  entries in each of a box's lists of places
//   WIDTH        bytes in an element, defined only if the program does not convert
//   source_t     an element of the source
//   target_t     an element of the target
// From common/move.cl:
//   PER_VECTOR   elements in a vector
// From common/run_cpu.cl:
//   PER_LINE     elements in a cache line
// From copy/gather_cpu.cl:
//   layer        the part of a box that is gathered at once
// From copy/traffic_cpu.cl:
//   place        a position in an array and on the stage
//   place_list   a list of places
//   traffic      the writing and fetching that go on meanwhile

INLINE offsets locate_box(const staged_parameters *p, count_t index)
{
    offsets at = {{p->offset[TARGET], p->offset[SOURCE]}};
    for (int side = SOURCE; side >= TARGET; side--) {
        const cut_axis *cut = &p->cuts[side];
        const long piece = take_digit(&index, cut->pieces);
        move_along(&at, cut->stride, min(piece * cut->size, cut->last_start));
    }
    const offsets beyond = locate(p->axes, p->boxes, index);
    move_along(&at, beyond.of, 1);
    return at;
}

// Each axis repeats the list so far. With `forwards`, it is walked as it lies in the array.
INLINE place_list list_places(local place *list, const staged_parameters *p, axis_group group,
                              int column, bool forwards)
{
    list[0] = (place){0, 0};
    for (long count = 1; count < group.count; group.axes /= MAX_AXES) {
        const walk_axis *axis = &p->axes[group.axes % MAX_AXES];
        const long length = axis->length.value;
        const bool flips = forwards && axis->stride[column] < 0;
#pragma unroll 1
        for (long i = length - 1; i >= 0; i--) {
            const long steps = flips ? length - 1 - i : i;
#pragma unroll 1
            for (long k = 0; k < count; k++)
                list[i * count + k] = (place){list[k].array + steps * axis->stride[column],
                                              list[k].stage + steps * axis->stride[THIRD]};
        }
        count *= length;
    }
    return (place_list){list, group.count};
}

#define FOR_EACH_LAYER(gather)                                                                     \
    for (long k = 0; k < layers.count; k++) {                                                      \
        l.stage = stage + layers.of[k].stage;                                                      \
        l.source = source + layers.of[k].array;                                                    \
        gather;                                                                                    \
    }

INLINE void gather_box(local target_t *stage, global const source_t *source, long origin,
                       const staged_parameters *p, place_list layers, layer l)
{
    source += origin;
    const long length = p->run_length, direction = p->run_direction;
    switch (p->method) {
    case GATHER_ELEMENTS:
        FOR_EACH_LAYER(gather_elements(&l))
        return;
    case GATHER_RUNS:
        if (direction == 0) {
            FOR_EACH_LAYER(gather_repeats(&l, length))
        } else {
            FOR_EACH_LAYER(direction > 0 ? gather_runs(&l, length, 1) : gather_runs(&l, length, -1))
        }
        return;
#ifdef WIDTH
    case GATHER_SHORT_RUNS:
        if (direction * (p->last_safe_origin - origin) < 0) {
            for (long i = 0; i < length; i++, stage++, source += direction)
                FOR_EACH_LAYER(gather_elements(&l))
        } else if (direction > 0) {
            FOR_EACH_LAYER(gather_short_runs(&l, length, 1))
        } else {
            FOR_EACH_LAYER(gather_short_runs(&l, length, -1))
        }
        return;
    case GATHER_SQUARES:
        if (min(l.across.count, l.along.count) < PER_LINE) {
            FOR_EACH_LAYER(gather_squares(&l))
        } else {
            FOR_EACH_LAYER(gather_lines(&l))
        }
        return;
    case GATHER_SPLITTING:
        UNROLLED (channels, MAX_CHANNELS + 1) {
            if (channels > 1 && channels < PER_VECTOR && channels == l.along.count)
                FOR_EACH_LAYER(split_channels(&l, channels))
        }
        return;
    case GATHER_JOINING:
        UNROLLED (channels, MAX_CHANNELS + 1) {
            if (channels > 1 && channels < PER_VECTOR && channels == l.across.count)
                FOR_EACH_LAYER(join_channels(&l, channels))
        }
        return;
#endif
    }
}

KERNEL_OF(1)
copy_staged(global target_t *restrict target, global const source_t *restrict source,
            staged_parameters p)
{
    // Short runs may spill into the last cache line.
    local target_t stages[2][VOLUME + LINE_BYTES / sizeof(target_t)]
        __attribute__((aligned(LINE_BYTES)));
    local place lists[5][TARGET_SIDE];
    const place_list across = list_places(lists[0], &p, p.across, SOURCE, false);
    const place_list along = list_places(lists[1], &p, p.along, SOURCE, true);
    const place_list layers = list_places(lists[2], &p, p.layers, SOURCE, false);
    const place_list runs = list_places(lists[3], &p, p.reads, SOURCE, true);
    const place_list rows = list_places(lists[4], &p, p.rows, TARGET, false);

    const long first = get_group_id(0) * p.share, end = min(first + p.share, p.count);
    traffic t = {
        .next.run_bytes = p.read_bytes,
        .previous = {.row_length = p.row_length, .row_step = p.row_step, .streaming = p.streaming}};
    offsets next = locate_box(&p, first);
    for (long index = first; index < end; index++) {
        const offsets box = next;
        if (index + 1 < end) {
            next = locate_box(&p, index + 1);
            t.next.origin = source + next.of[SOURCE] + p.read_start;
            t.next.runs = runs;
        }
        local target_t *stage = stages[index % 2];
        gather_box(stage, source, box.of[SOURCE], &p, layers,
                   (layer){.across = across, .along = along, .traffic = &t});
        finish_traffic(&t);
        t.previous.origin = target + box.of[TARGET];
        t.previous.stage = stage;
        t.previous.rows = rows;
    }
    finish_traffic(&t);
}
