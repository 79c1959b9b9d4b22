// Template: the entry of a map on a GPU. A work-item of NAME goes through these files:
//   1. map/patch_gpu.cl       FIND_PATCH finds its patch: DEPTH rows of PACK elements.
//   2. map/operand_gpu.cl     `load` brings each input's part of the patch into registers, and
//      `convert` gives one of another type the program's.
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
//   PARAMETERS      the struct that the kernel takes: map_, plane_ or small_parameters
//   FIND_PATCH      the kernel's find_ function in patch_gpu.cl
//   TILE_ITEMS      work-items across a tile
// From declared/argument_pack_gpu.cl:
//   SIZED_OF        names something of parameter n, for this kernel
// From declared/arguments.cl:
//   buffer_set      all the kernel's buffers
//   NAME_BUFFER     names buffer n in a list
// From map/map.cl:
//   MAP_ARGUMENTS   the kernel's arguments: its buffers, `p` and `given`
//   patch           the rectangle of elements that a work-item handles at once
// From declared/values.cl:
//   ndcl_values     what the body sees for one element: ndcl_0, ndcl_1 and so on

// What is done to parameter n. Its part of the patch waits in held0, held1 and so on.
#define DECLARE(n) SIZED_OF(n, registers) held##n;
#define LOAD(n) SIZED_OF(n, load)(&held##n, &buffers, &given, &area);
#define CONVERT(n) SIZED_OF(n, convert)(&held##n, &given, &area);
#define GET(n) values.ndcl_##n = SIZED_OF(n, get)(&held##n, &buffers, &given, &area, i, j);
#define PUT(n) SIZED_OF(n, put)(&held##n, i, j, &values.ndcl_##n);
#define STORE(n) SIZED_OF(n, store)(&held##n, &buffers, &given, &area);

// A loop over the patch, which has at most 16 elements. It is spelled out, since Intel's compiler
// will not unroll a loop around a long body, and then leaves the elements in memory.
#define EACH_OF_4(step, k) step(k) step(k + 1) step(k + 2) step(k + 3)
#define EACH_ELEMENT(step)                                                                         \
    EACH_OF_4(step, 0) EACH_OF_4(step, 4) EACH_OF_4(step, 8) EACH_OF_4(step, 12)
#define RUN_BODY(k)                                                                                \
    if (k < DEPTH * PACK) {                                                                        \
        const int i = (k) % PACK, j = (k) / PACK;                                                  \
        if (i < area.left[ACROSS] && j < area.left[DOWN]) {                                        \
            ndcl_values values;                                                                    \
            EACH_PARAMETER(GET)                                                                    \
            ndcl_body(&values);                                                                    \
            EACH_PARAMETER(PUT)                                                                    \
        }                                                                                          \
    }

KERNEL_OF(GROUP) NAME(MAP_ARGUMENTS(PARAMETERS))
{
    const buffer_set buffers = {{EACH_BUFFER(NAME_BUFFER)}};
    patch area;
    if (!FIND_PATCH(&area, &p, GROUP, PACK, TILE_ITEMS)) return;

    EACH_PARAMETER(DECLARE)
    EACH_PARAMETER(LOAD)
    EACH_PARAMETER(CONVERT)
    EACH_ELEMENT(RUN_BODY)
    EACH_PARAMETER(STORE)
}
