// A kernel that is made from a declaration and a body: a user's, or a built-in elementwise one.
#ifndef NDCL_SOURCE_DEFINITION_H
#define NDCL_SOURCE_DEFINITION_H

#include "source/declaration.h"

// The texts that make a definition. Their names appear in manifests and in the compiler's errors.
typedef enum { PART_DECLARATION, PART_PREAMBLE, PART_BODY, PART_COUNT } kernel_part;
extern const char *const part_names[PART_COUNT];

typedef struct {
    program_family family;
    const char *part[PART_COUNT]; // Null where there is none.
    const char *files; // Marks a built-in kernel: the files of cl/ that are its preamble, or "".
} kernel_texts;

// Where a parameter lies in a launch. Its words in the block of arguments hold a scalar's value, or
// an array's offset, and then a length and a stride for each whole axis.
typedef struct {
    int word;
    int first_carried, carried_words; // Room for a small host array.
    int buffer;                       // Among the kernel's, for an array.
    int column;                       // Among an axis's strides, for a mapped parameter.
} argument_place;

// The block's first word has a bit for each parameter whose elements are in the block itself.
enum { MAX_ARGUMENT_BYTES = 1024, MAX_ARGUMENT_WORDS = MAX_ARGUMENT_BYTES / 8 };

struct ndcl_kernel {
    kernel_texts texts;
    kernel_declaration declared;
    argument_place places[MAX_PARAMETERS];
    int words, buffers, columns;
    int most_axes; // That fit in one launch beside all the rest.

    char *listing; // Of a user's kernel: all its texts, as a manifest holds them.
    uint64_t digest;
    ndcl_kernel *next; // In the registry.
};

// Parses and checks a definition. It allocates nothing, so the texts must outlive it.
ndcl_status compose_kernel(ndcl_kernel *kernel, const kernel_texts *texts);

// `types` has one for each generic type.
signature kernel_signature(const ndcl_kernel *kernel, const int *types);

// Null unless the program is a user's.
static inline const char *listing_of(signature id)
{
    return id.kernel ? id.kernel->listing : NULL;
}

// The type of the parameter's elements in memory, in that program.
static inline int parameter_type(signature id, int n)
{
    const parameter *declared = &id.kernel->declared.parameters[n];
    return declared->type ? declared->type : id.bound[declared->generic];
}

// The type that the body sees.
static inline int seen_type(int type)
{
    return type == NDCL_F16 ? NDCL_F32 : type;
}

// An element that the body assigns to in memory must be stored as it is seen. So an f16 array goes
// through a temporary one.
static inline int launched_type(signature id, int n)
{
    const parameter *declared = &id.kernel->declared.parameters[n];
    const int type = parameter_type(id, n);
    return is_written(declared) && declared->whole_axes ? seen_type(type) : type;
}

// Of the struct that a map's planner fills.
size_t map_parameter_bytes(const ndcl_kernel *kernel);

#endif
