// The entry of a map on a CPU. For each of its jobs, a work-item goes through these files:
//   1. map/map.cl             locate_job finds the patch.
//   2. map/operand_cpu.cl     `load` gathers each input's part of it, on a stage if need be.
//   3. For each element, `get` there makes the value that the body sees, with the help of
//      declared/argument.cl. Then ndcl_body runs, and `put` keeps what it wrote on a stage.
//   4. map/operand_cpu.cl     `store` writes each output's stage to its array.
// Stages stay in the first-level cache. Thanks to them, whatever the strides, the body stands once
// in a plain loop that the compiler can turn into vectors. Outputs have stages of their own, which
// it can see that no input overlaps.
//
// Takes from C:
//   NAME            the kernel's name
//   VOLUME          the most elements in a patch
//   EACH_PARAMETER  applies a macro to each parameter's number
//   EACH_BUFFER     applies a macro to each buffer's number
// From declared/arguments.cl:
//   OWN_OF          names something of parameter n
//   buffer_set      all the kernel's buffers
//   NAME_BUFFER     names buffer n in a list
// From map/usual.cl:
//   RUN_FOR_USUAL   runs the bodies, or a copy of them that knows some value
// From map/map.cl:
//   MAP_ARGUMENTS   the kernel's arguments: its buffers, `p` and `given`
//   map_parameters  the header and the axes
//   patch           the rectangle of elements that a work-item handles at once
// From declared/values.cl:
//   ndcl_values     what the body sees for one element: ndcl_0, ndcl_1 and so on

// What is done to parameter n. Its stages are in0 and out0, and so on.
#define DECLARE(n)                                                                                 \
    __attribute__((aligned(LINE_BYTES))) OWN_OF(n, staged) in##n[VOLUME], out##n[VOLUME];          \
    sheet staged##n = {0};
#define LOAD(n)                                                                                    \
    const OWN_OF(n, staged) *from##n =                                                             \
        OWN_OF(n, load)(in##n, &staged##n, &buffers, &given, &p, &area);
#define GET(n) values.ndcl_##n = OWN_OF(n, get)(from##n, &buffers, &given, k);
#define PUT(n) OWN_OF(n, put)(out##n, k, &values.ndcl_##n);
#define STORE(n) OWN_OF(n, store)(out##n, &buffers, &given, &p, &area);

#define RUN_BODIES(assumption)                                                                     \
    {                                                                                              \
        VECTORISED_IF_SAFE                                                                         \
        for (long k = 0; k < count; k++) {                                                         \
            ndcl_values values;                                                                    \
            EACH_PARAMETER(GET)                                                                    \
            assumption;                                                                            \
            ndcl_body(&values);                                                                    \
            EACH_PARAMETER(PUT)                                                                    \
        }                                                                                          \
    }

KERNEL_OF(1) NAME(MAP_ARGUMENTS(map_parameters))
{
    const buffer_set buffers = {{EACH_BUFFER(NAME_BUFFER)}};
    EACH_PARAMETER(DECLARE)

    const long first = get_group_id(0) * p.head.share;
    for (long job = first; job < min(first + p.head.share, p.head.jobs); job++) {
        patch area;
        locate_job(&area, &p, job, MAP_SIDES);
        UNROLLED (side, MAP_SIDES)
            area.left[side] = min(area.left[side], (long)p.head.side[side].job_step);

        EACH_PARAMETER(LOAD)
        const long count = area.left[ACROSS] * area.left[DOWN];
        RUN_FOR_USUAL(RUN_BODIES)
        EACH_PARAMETER(STORE)
    }
}
