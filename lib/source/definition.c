#include "source/definition.h"

#include "base/integers.h"
#include "base/status.h"
#include "cl/parameters.h"

const char *const part_names[PART_COUNT] = {
    [PART_DECLARATION] = "declaration",
    [PART_PREAMBLE] = "preamble",
    [PART_BODY] = "body",
};

enum {
    CARRIED_WORDS = 32, // Shared by a kernel's whole inputs.
    LEAST_AXES = 2,     // A tile has two.
    USUAL_AXES = 4,     // Nothing is carried at the expense of these.
};

static bool may_be_carried(const parameter *declared)
{
    return declared->role == ROLE_IN && !declared->is_mapped;
}

static int count_words(const parameter *declared)
{
    if (declared->whole_axes || is_written(declared)) return 1 + 2 * declared->whole_axes;
    return declared->type == NDCL_NO_TYPE || declared->type == NDCL_C128 ? 2 : 1;
}

static void place_arguments(ndcl_kernel *kernel, int carried_words)
{
    kernel->words = 1;
    kernel->buffers = kernel->columns = 0;
    for (int n = 0; n < kernel->declared.count; n++) {
        const parameter *declared = &kernel->declared.parameters[n];
        kernel->places[n] = (argument_place){
            .word = kernel->words, .buffer = kernel->buffers, .column = kernel->columns};
        kernel->words += count_words(declared);
        kernel->buffers += is_array(declared);
        kernel->columns += declared->is_mapped;
    }
    // These go last, so that a kernel finds all offsets in a cache line or two.
    for (int n = 0; n < kernel->declared.count; n++) {
        if (!may_be_carried(&kernel->declared.parameters[n])) continue;
        kernel->places[n].first_carried = kernel->words;
        kernel->places[n].carried_words = carried_words;
        kernel->words += carried_words;
    }
}

static int axis_bytes(const ndcl_kernel *kernel)
{
    return (int)sizeof(divisor) + kernel->columns * (int)sizeof(int64_t);
}

size_t map_parameter_bytes(const ndcl_kernel *kernel)
{
    return sizeof(map_header) + (size_t)(kernel->most_axes * axis_bytes(kernel));
}

static int spare_bytes(const ndcl_kernel *kernel, int axes)
{
    return MAX_ARGUMENT_BYTES - (kernel->words + kernel->buffers) * (int)sizeof(int64_t) -
           (int)sizeof(map_header) - axes * axis_bytes(kernel);
}

// All that a launch passes must fit in the bytes that OpenCL promises.
static ndcl_status share_out_bytes(ndcl_kernel *kernel)
{
    place_arguments(kernel, 0);
    const int spare = spare_bytes(kernel, LEAST_AXES);
    if (spare < 0)
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "the parameters take %d bytes of a launch, and OpenCL promises only %d; each "
                    "\":\" takes 16",
                    MAX_ARGUMENT_BYTES - spare, MAX_ARGUMENT_BYTES);

    int carriers = 0;
    for (int n = 0; n < kernel->declared.count; n++)
        carriers += may_be_carried(&kernel->declared.parameters[n]);
    const int64_t words = clamp(spare_bytes(kernel, USUAL_AXES) / 8, 0, CARRIED_WORDS);
    place_arguments(kernel, (int)(words / larger(carriers, 1)));
    kernel->most_axes = (int)smaller(spare_bytes(kernel, 0) / axis_bytes(kernel), MAX_AXES);
    return NDCL_OK;
}

static ndcl_status check_map(const ndcl_kernel *kernel)
{
    bool writes = false, maps_an_array = false;
    for (int n = 0; n < kernel->declared.count; n++) {
        const parameter *declared = &kernel->declared.parameters[n];
        writes |= is_written(declared);
        maps_an_array |= is_array(declared) && declared->is_mapped;
    }
    if (writes && maps_an_array) return NDCL_OK;
    set_message(writes ? "a map needs an array to run over, declared without [:] or with ..."
                       : "a map needs an out or inout parameter");
    return blame_declaration(kernel->texts.part[PART_DECLARATION],
                             kernel->declared.parameters[0].position);
}

ndcl_status compose_kernel(ndcl_kernel *kernel, const kernel_texts *texts)
{
    *kernel = (ndcl_kernel){.texts = *texts};
    TRY(parse_declaration(texts->part[PART_DECLARATION], &kernel->declared));
    TRY(check_map(kernel));
    return share_out_bytes(kernel);
}

signature kernel_signature(const ndcl_kernel *kernel, const int *types)
{
    signature id = {.family = (uint8_t)kernel->texts.family, .kernel = kernel};
    for (int generic = 0; generic < kernel->declared.generic_count; generic++)
        id.bound[generic] = (uint8_t)types[generic];
    return id;
}
