// A family is a set of programs with one purpose, such as all scans. Its descriptor is all that the
// rest of the library knows of it. docs/adding.md walks through one.
#pragma once

#include "program/catalogue.h"
#include "program/kernels.h"

// For a family whose programs users define. A listing is a definition as a manifest holds it.
typedef struct {
    // Null for a built-in program.
    const char *(*listing_of)(signature id);
    ndcl_status (*define_listed)(const program_family *family, const char *name,
                                 const char *listing);
    // The inverse of name_signature, for a program that has been defined.
    bool (*parse)(const program_family *family, const char *name, signature *id);
    // Completes a parsed signature whose text names other programs. Null if none does.
    ndcl_status (*link)(signature *id);
    // Adds to the latest message, which holds the compiler's log for `text`. May be null.
    void (*explain_failure)(signature id, const char *text);
} user_programs;

struct program_family {
    const char *name;

    // Adds its built-in programs to the catalogue. Null if it has none.
    void (*list_rows)(void);

    // A signature's name, less any ".wide".
    signature_name (*spell)(signature id);

    // Its inverse, for the names that the catalogue does not list. May be null.
    bool (*parse_unlisted)(const char *name, signature *id);

    // Adds the other programs that calls served by `id` may load, whatever their shapes, strides
    // and overlap.
    void (*list_needed)(signature id, signature_list *needed);

    // Whether the program computes in f64. Null if none does.
    bool (*needs_fp64)(signature id);

    kernel_sizes (*size_kernel)(signature id, int kernel, const device_traits *traits);
    kernel_list (*list_kernels)(signature id, const device_traits *traits);

    // The whole text, which needs no macro from the build options. The caller frees it.
    ndcl_status (*assemble)(signature id, const device_traits *traits, char **text);

    // The text comes from one of these three.
    const struct family_files *files;       // Files of cl/ alone: program/files.h.
    const struct declared_rules *declared;  // A declaration and a body: declared/family.h.
    const struct library_programs *library; // Another library: runtime/programs/library.h.

    const struct family_tuning *tuning; // Null if no size can be tuned: program/tuning.h.
    const user_programs *users;
    bool is_transient; // A process may make any number of its programs, and so unloads some.
};

// In families/table.c. It ends with a null.
extern const program_family *const all_families[];

static inline kernel_sizes size_kernel(signature id, int kernel, const device_traits *traits)
{
    return id.family->size_kernel(id, kernel, traits);
}

static inline kernel_list list_kernels(signature id, const device_traits *traits)
{
    return id.family->list_kernels ? id.family->list_kernels(id, traits) : (kernel_list){0};
}

static inline bool needs_fp64(signature id)
{
    return id.family->needs_fp64 && id.family->needs_fp64(id);
}

// Null unless the program is a user's.
static inline const char *listing_of(signature id)
{
    return id.family->users ? id.family->users->listing_of(id) : NULL;
}

// Whether the program has a twin with 64-bit indices on such a device.
static inline bool has_wide_twin(signature id, const device_traits *traits)
{
    return traits->shape == SHAPE_GPU && !id.family->library;
}
