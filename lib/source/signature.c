#include "source/signature.h"

#include "base/integers.h"
#include "base/operators.h"
#include "base/types.h"
#include "source/definition.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *const kernel_families[] = {[FAMILY_MAP] = "map.",
                                              [FAMILY_MAP_REDUCE] = "map-reduce.",
                                              [FAMILY_SEARCH] = "search.",
                                              [FAMILY_RAW] = "raw."};

bool parse_kernel_family(const char *name, program_family *family)
{
    for (int i = 0; i < COUNT_OF(kernel_families); i++) {
        *family = (program_family)i;
        if (kernel_families[i] &&
            strncmp(name, kernel_families[i], strlen(kernel_families[i])) == 0)
            return true;
    }
    return false;
}

signature_name name_kernel(const ndcl_kernel *kernel)
{
    signature_name name;
    const int used = snprintf(name.text, sizeof name.text, "%s%s",
                              kernel_families[kernel->texts.family], kernel->declared.name.text);
    if (kernel->listing)
        snprintf(name.text + used, sizeof name.text - (size_t)used, ".%016" PRIx64, kernel->digest);
    return name;
}

static void append_word(signature_name *name, const char *word)
{
    const size_t used = strlen(name->text);
    snprintf(name->text + used, sizeof name->text - used, ".%s", word);
}

static signature_name name_bound_kernel(signature id)
{
    signature_name name = name_kernel(id.kernel);
    for (int generic = 0; generic < id.kernel->declared.generic_count; generic++)
        append_word(&name, describe_type(id.bound[generic])->name);
    if (id.wide) append_word(&name, "wide");
    return name;
}

signature_name name_signature(signature id)
{
    signature_name name = {""};
    const char *type = ndcl_type_name((ndcl_type)id.type);
    const char *suffix = id.wide ? ".wide" : "";
    switch ((program_family)id.family) {
    case FAMILY_COPY:
        snprintf(name.text, sizeof name.text, "copy.w%d%s", id.width, suffix);
        break;
    case FAMILY_CAST:
        snprintf(name.text, sizeof name.text, "cast.%s.%s%s", type,
                 ndcl_type_name((ndcl_type)id.target), suffix);
        break;
    case FAMILY_REVERSE:
        snprintf(name.text, sizeof name.text, "reverse.w%d%s", id.width, suffix);
        break;
    case FAMILY_TURN:
        snprintf(name.text, sizeof name.text, "turn.w%d%s", id.width, suffix);
        break;
    case FAMILY_REDUCE:
        snprintf(name.text, sizeof name.text, "reduce.%s.%s%s",
                 describe_reduction(id.operation)->name, type, suffix);
        break;
    case FAMILY_SCAN:
        snprintf(name.text, sizeof name.text, "scan.%s.%s%s",
                 describe_reduction(id.operation)->name, type, suffix);
        break;
    case FAMILY_MAP:
    case FAMILY_MAP_REDUCE:
    case FAMILY_SEARCH:
    case FAMILY_RAW:
        return name_bound_kernel(id);
    case FAMILY_MATMUL:
        snprintf(name.text, sizeof name.text, "%s.%s%s", routine_name(id.operation), type, suffix);
        break;
    }
    return name;
}

signature copy_signature(int from, int to)
{
    if (cast_is_move(from, to))
        return (signature){.family = FAMILY_COPY, .width = (uint8_t)describe_type(from)->width};
    return (signature){.family = FAMILY_CAST, .type = (uint8_t)from, .target = (uint8_t)to};
}

signature reverse_signature(int type)
{
    return (signature){.family = FAMILY_REVERSE, .width = (uint8_t)describe_type(type)->width};
}

signature turn_signature(int type)
{
    return (signature){.family = FAMILY_TURN, .width = (uint8_t)describe_type(type)->width};
}

signature reduce_signature(int operation, int type)
{
    return (signature){.family = FAMILY_REDUCE,
                       .operation = (uint8_t)served_by(operation, type),
                       .type = (uint8_t)type};
}

signature scan_signature(ndcl_reduction reduction, int type)
{
    return (signature){
        .family = FAMILY_SCAN, .operation = (uint8_t)reduction, .type = (uint8_t)type};
}

signature matmul_signature(blas_routine routine, int type)
{
    return (signature){
        .family = FAMILY_MATMUL, .operation = (uint8_t)routine, .type = (uint8_t)type};
}

const char *routine_name(int routine)
{
    static const char *const names[BLAS_ROUTINES] = {"matmul", "gemm", "gemv", "dot"};
    return names[routine];
}

int input_width(signature id)
{
    if (id.kernel) return measure_inputs(id).widest;
    return id.width ? id.width : describe_type(id.type)->width;
}
