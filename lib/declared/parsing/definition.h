// A kernel that is made from a declaration and a body: a user's, or a built-in elementwise one.
#pragma once

#include "base/types.h"
#include "cl/common/parameters.h"
#include "declared/parsing/declaration.h"
#include "program/family.h"

#include <stdio.h>

// The texts that make a definition. Their names appear in manifests and in the compiler's errors.
typedef enum {
    PART_DECLARATION,
    PART_PREAMBLE,
    PART_BODY,
    PART_COMBINE,
    PART_IDENTITY,
    PART_GROUP,  // A raw kernel's work-group, as in "16 16".
    PART_CHECKS, // CHECKS_BOUNDS, or nothing.
    PART_COUNT
} kernel_part;

#define CHECKS_BOUNDS "bounds"

extern const char *const part_names[PART_COUNT];

typedef struct {
    const program_family *family;
    const char *part[PART_COUNT]; // Null where there is none.
    const char *files; // Marks a built-in kernel: the files of cl/ that are its preamble, or "".
} kernel_texts;

// Where a parameter lies in a launch. Its words in the argument block hold a scalar's value, or
// an array's offset, and then a length and a stride for each whole axis.
typedef struct {
    int word;
    int first_carried, carried_words; // Room for a small host array.
    int buffer;                       // Among the kernel's, for an array.
    int column;                       // Among an axis's strides, for a mapped parameter.
} argument_place;

typedef void text_writer(FILE *out, signature id, const device_traits *traits);

// What a family of declared kernels has of its own.
typedef struct declared_rules {
    const char *caller; // The public function that runs its kernels.

    // Checks the parsed declaration, and reads the parts that hold settings.
    ndcl_status (*check)(ndcl_kernel *kernel);

    // Sets any fields of a signature that follow from its generic types. May be null.
    void (*complete)(signature *id);

    // For each part that must be an expression, what the public function calls it.
    const char *expressions[PART_COUNT];

    int header_bytes; // Of its parameters, before the axes.
    bool lacks_axes;
    bool reduces;      // The first parameter is a result that lacks some axes of the others,
    bool hides_result; // and which the user's text cannot name.

    // Our part of a program, which sees nothing of the user's but the functions that it declares,
    text_writer *write_skeleton;
    // and those functions, around the user's texts.
    text_writer *write_functions;
} declared_rules;

// The argument block's first word has a bit for each parameter whose elements are in it.
enum { MAX_ARGUMENT_WORDS = MAX_ARGUMENT_BYTES / 8 };

struct ndcl_kernel {
    kernel_texts texts;
    kernel_declaration declared;
    argument_place places[MAX_PARAMETERS];
    int words, buffers, columns;
    int most_axes;       // That fit in one launch beside all the rest.
    bool checks_bounds;  // Its last buffer is then a bounds_report.
    bool takes_promoted; // Its generic inputs may have other types, as cl/map/promoted.cl says.
    bool is_power, is_comparison; // Their last parameter has usual values: cl/map/usual.cl.
    int grid_rank;                // Of a raw kernel,
    int64_t group[GRID_AXES];     // with a 1 for each further axis.

    char *listing; // Of a user's kernel: all its texts, as a manifest holds them.
    uint64_t digest;
    ndcl_kernel *branches[2];          // In the registry's tree.
    const struct chain *_Atomic chain; // Of a fused kernel: what its texts say.
};

// Parses and checks a definition. It allocates nothing, so the texts must outlive it.
ndcl_status compose_kernel(ndcl_kernel *kernel, const kernel_texts *texts);

// For a family's check: fails with `rule`, and points at parameter `n` in the declaration.
ndcl_status refuse_parameter(const ndcl_kernel *kernel, int n, const char *rule);

// What the names of all the kernel's signatures begin with.
signature_name name_kernel(const ndcl_kernel *kernel);

// `types` has one for each generic type.
signature kernel_signature(const ndcl_kernel *kernel, const int *types);

static inline const declared_rules *rules_of(const ndcl_kernel *kernel)
{
    return kernel->texts.family->declared;
}

static inline bool reduces(const ndcl_kernel *kernel)
{
    return rules_of(kernel)->reduces;
}

static inline bool is_fused(const ndcl_kernel *kernel)
{
    return kernel->texts.family->is_transient;
}

static inline bool is_total(const ndcl_kernel *kernel, int n)
{
    return n == 0 && reduces(kernel);
}

// The type of the parameter's elements in memory, in that program.
static inline int parameter_type(signature id, int n)
{
    const parameter *declared = &id.kernel->declared.parameters[n];
    return declared->type ? declared->type : id.bound[declared->generic];
}

static inline bool may_be_promoted(signature id, int n)
{
    const parameter *declared = &id.kernel->declared.parameters[n];
    return id.kernel->takes_promoted && declared->role == ROLE_IN && !declared->type &&
           parameter_type(id, n) != NDCL_BOOL;
}

// An element that the body assigns to in memory, or a total, must be stored as it is computed. So
// an f16 array goes through a temporary one.
static inline int launched_type(signature id, int n)
{
    const parameter *declared = &id.kernel->declared.parameters[n];
    const int type = parameter_type(id, n);
    const bool is_assigned = is_written(declared) && declared->whole_axes;
    return is_assigned || is_total(id.kernel, n) ? computed_type(type) : type;
}

// Whether it runs once for each element, writes no other, and has nothing to report.
bool can_be_fused(const ndcl_kernel *kernel);

// The bytes in an element of the widest mapped array that is only read, and in one of each.
typedef struct {
    int widest, total;
} input_widths;

input_widths measure_inputs(signature id);

// The strides that each axis has in a launch.
int count_columns(const ndcl_kernel *kernel);

// Of the struct that the kernel's planner fills.
size_t parameter_bytes_of(const ndcl_kernel *kernel);
