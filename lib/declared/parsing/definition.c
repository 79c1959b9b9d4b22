#include "declared/parsing/definition.h"

#include "base/integers.h"
#include "base/status.h"

#include <inttypes.h>
#include <string.h>

const char *const part_names[PART_COUNT] = {
    [PART_DECLARATION] = "declaration", [PART_PREAMBLE] = "preamble", [PART_BODY] = "body",
    [PART_COMBINE] = "combine",         [PART_IDENTITY] = "identity", [PART_GROUP] = "group",
    [PART_CHECKS] = "checks",
};

enum {
    CARRIED_WORDS = 32, // Shared by a kernel's whole inputs.
    LEAST_AXES = 2,     // A tile has two, and a reduction one of each kind.
    USUAL_AXES = 4,     // Nothing is carried at the expense of these.
};

static bool may_be_carried(const parameter *declared)
{
    return declared->role == ROLE_IN && !declared->is_mapped;
}

static int count_words(const parameter *declared)
{
    if (declared->whole_axes || is_written(declared)) return 1 + 2 * declared->whole_axes;
    return !declared->type || describe_type(declared->type)->width > 8 ? 2 : 1;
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
    kernel->buffers += kernel->checks_bounds;
}

int count_columns(const ndcl_kernel *kernel)
{
    return reduces(kernel) ? (int)larger(kernel->columns, COLUMNS) : kernel->columns;
}

static int axis_bytes(const ndcl_kernel *kernel)
{
    if (rules_of(kernel)->lacks_axes) return 0;
    return (int)sizeof(divisor) + count_columns(kernel) * (int)sizeof(int64_t);
}

size_t parameter_bytes_of(const ndcl_kernel *kernel)
{
    return (size_t)rules_of(kernel)->header_bytes +
           (size_t)(kernel->most_axes * axis_bytes(kernel));
}

// A reduction also has a buffer of partial results.
static int spare_bytes(const ndcl_kernel *kernel, int axes)
{
    const int words = kernel->words + kernel->buffers + reduces(kernel);
    return MAX_ARGUMENT_BYTES - words * (int)sizeof(int64_t) - rules_of(kernel)->header_bytes -
           axes * axis_bytes(kernel);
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
    if (axis_bytes(kernel))
        kernel->most_axes = (int)smaller(spare_bytes(kernel, 0) / axis_bytes(kernel), MAX_AXES);
    return NDCL_OK;
}

ndcl_status compose_kernel(ndcl_kernel *kernel, const kernel_texts *texts)
{
    *kernel = (ndcl_kernel){.texts = *texts};
    TRY(parse_declaration(texts->part[PART_DECLARATION], &kernel->declared));
    const char *checks = texts->part[PART_CHECKS];
    kernel->checks_bounds = checks && strcmp(checks, CHECKS_BOUNDS) == 0;
    TRY(rules_of(kernel)->check(kernel));
    return share_out_bytes(kernel);
}

ndcl_status refuse_parameter(const ndcl_kernel *kernel, int n, const char *rule)
{
    set_message("%s", rule);
    return blame_declaration(kernel->texts.part[PART_DECLARATION],
                             kernel->declared.parameters[n].position);
}

signature_name name_kernel(const ndcl_kernel *kernel)
{
    signature_name name;
    const int used = snprintf(name.text, sizeof name.text, "%s.%s", kernel->texts.family->name,
                              kernel->declared.name.text);
    if (kernel->listing)
        snprintf(name.text + used, sizeof name.text - (size_t)used, ".%016" PRIx64, kernel->digest);
    return name;
}

signature kernel_signature(const ndcl_kernel *kernel, const int *types)
{
    signature id = {.family = kernel->texts.family, .kernel = kernel};
    for (int generic = 0; generic < kernel->declared.generic_count; generic++)
        id.bound[generic] = (uint8_t)types[generic];
    if (rules_of(kernel)->complete) rules_of(kernel)->complete(&id);
    return id;
}

bool can_be_fused(const ndcl_kernel *kernel)
{
    for (int n = 0; n < kernel->declared.count; n++) {
        const parameter *declared = &kernel->declared.parameters[n];
        if (is_written(declared) && declared->whole_axes) return false;
    }
    return !kernel->checks_bounds && !rules_of(kernel)->lacks_axes;
}

input_widths measure_inputs(signature id)
{
    input_widths widths = {0};
    for (int n = 0; n < id.kernel->declared.count; n++) {
        const parameter *declared = &id.kernel->declared.parameters[n];
        if (declared->role != ROLE_IN || !declared->is_mapped) continue;
        const int width = describe_type(parameter_type(id, n))->width;
        widths.widest = (int)larger(widths.widest, width);
        widths.total += width;
    }
    return widths;
}
