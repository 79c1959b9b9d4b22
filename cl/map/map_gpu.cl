// Template: the entry of a map on a GPU. A work-item of NAME goes through these files:
//   1. map/flat_gpu.cl        or map/rectangle_gpu.cl finds its patch: DEPTH rows of PACK elements.
//   2. map/operand_gpu.cl     `load` brings each input's part of the patch into registers.
//   3. For each element, `get` there makes the value that the body sees, with the help of
//      declared/argument.cl. Then ndcl_body runs, and `put` keeps what it wrote.
//   4. map/operand_gpu.cl     `store` writes each output's part.
//
// Takes from C:
//   NAME            the kernel's name
//   GROUP           work-items in a group
//   PACK            elements in a row of a patch, which one access can move
//   DEPTH           rows in a patch
//   EACH_PARAMETER  applies a macro to each parameter's number
//   EACH_BUFFER     applies a macro to each buffer's number
//   PARAMETERS      the struct that the kernel takes
//   MAY_REPEAT      1 if the body may also run for places past the end of a row, to save a test
// From declared/argument_pack_gpu.cl:
//   SIZED_OF        names something of parameter n, for this kernel
// From declared/arguments.cl:
//   buffer_set      all the kernel's buffers
//   NAME_BUFFER     names buffer n in a list
// From map/usual.cl:
//   RUN_FOR_USUAL   runs the bodies, or a copy of them that knows some value
// From map/map.cl:
//   MAP_ARGUMENTS   the kernel's arguments: its buffers, `p` and `given`
// From declared/values.cl:
//   ndcl_values     what the body sees for one element: ndcl_0, ndcl_1 and so on

// What is done to parameter n. Its part of the patch waits in held0, held1 and so on.
#define DECLARE(n) SIZED_OF(n, registers) held##n;
#define LOAD(n) SIZED_OF(n, load)(&held##n, &buffers, &given, &area, &p);
#define GET(n) values.ndcl_##n = SIZED_OF(n, get)(&held##n, &buffers, &given, i, j);
#define PUT(n) SIZED_OF(n, put)(&held##n, i, j, &values.ndcl_##n);
#define STORE(n) SIZED_OF(n, store)(&held##n, &buffers, &given, &area, &p);

// A loop over the patch, which has at most 16 elements. It is spelled out, since Intel's compiler
// will not unroll a loop around a long body, and then leaves the elements in memory.
#define RUN_BODY(k, assumption)                                                                    \
    if (k < DEPTH * PACK) {                                                                        \
        const int i = (k) % PACK, j = (k) / PACK;                                                  \
        if (OF_KERNEL(has)(&area, MAY_REPEAT ? 0 : i, j)) {                                        \
            ndcl_values values;                                                                    \
            EACH_PARAMETER(GET)                                                                    \
            assumption;                                                                            \
            ndcl_body(&values);                                                                    \
            EACH_PARAMETER(PUT)                                                                    \
        }                                                                                          \
    }
#define RUN_FOUR(k, a) RUN_BODY(k, a) RUN_BODY(k + 1, a) RUN_BODY(k + 2, a) RUN_BODY(k + 3, a)
#define RUN_BODIES(a)                                                                              \
    {                                                                                              \
        RUN_FOUR(0, a) RUN_FOUR(4, a) RUN_FOUR(8, a) RUN_FOUR(12, a)                               \
    }

KERNEL_OF(GROUP) NAME(MAP_ARGUMENTS(PARAMETERS))
{
    const buffer_set buffers = {{EACH_BUFFER(NAME_BUFFER)}};
    OF_KERNEL(patch) area;
    if (!OF_KERNEL(find)(&area, &p)) return;

    EACH_PARAMETER(DECLARE)
    EACH_PARAMETER(LOAD)
    RUN_FOR_USUAL(RUN_BODIES)
    EACH_PARAMETER(STORE)
}
