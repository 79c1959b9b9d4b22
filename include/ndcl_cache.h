/*
 * Compiling ahead of time, and looking after the cache on disk. docs/cache.md is the manual.
 *
 *     ndcl_manifest *wanted;
 *     ndcl_status status = ndcl_create_manifest(&wanted);
 *     if (!status) status = ndcl_add_builtins(wanted, "f32", "reverse,sum");
 *     if (!status) status = ndcl_prepare_async(gpu, wanted);
 *     ndcl_destroy_manifest(wanted);
 *     read_input();
 */
#ifndef NDCL_CACHE_H
#define NDCL_CACHE_H

#include <ndcl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Manifests ---------------------------------------------------------------------------- */

/**
 * A list of signatures without repeats. A signature, such as "reduce.sum.f32", names the program
 * that serves an operation on some types, whatever the shapes and strides.
 */
typedef struct ndcl_manifest ndcl_manifest;

/** Makes an empty one. */
NDCL_API ndcl_status ndcl_create_manifest(ndcl_manifest **manifest);

/** Null is ignored. */
NDCL_API void ndcl_destroy_manifest(ndcl_manifest *manifest);

/** Fails if the name is neither built in nor that of a kernel which has been defined. */
NDCL_API ndcl_status ndcl_add_signature(ndcl_manifest *manifest, const char *name);

/**
 * Adds the built-in operations on inputs of some types. Both lists are separated by commas, and
 * null stands for all. An operation is a family such as "reduce", or an operator such as "sum".
 */
NDCL_API ndcl_status ndcl_add_builtins(ndcl_manifest *manifest, const char *types,
                                       const char *operations);

/** Adds the signatures in a file such as NDCL_RECORD writes. */
NDCL_API ndcl_status ndcl_add_manifest_file(ndcl_manifest *manifest, const char *path);

/**
 * Appends every other program that the listed operations may need on this device, and drops those
 * that the device refuses for lack of fp64. It drops CLBlast's too if that library is missing, or
 * if they were not added by name and only NDCL_MATMUL_CLBLAST would use them, as on a CPU.
 */
NDCL_API ndcl_status ndcl_complete_manifest(ndcl_manifest *manifest, ndcl_device *device);

NDCL_API int ndcl_count_signatures(const ndcl_manifest *manifest);

/** Valid until the manifest changes. Null for an index out of range. */
NDCL_API const char *ndcl_signature_at(const ndcl_manifest *manifest, int index);

/* ---- Compiling ahead ---------------------------------------------------------------------- */

/**
 * Loads or compiles the listed programs, and then the others that they may need. No later call of
 * those operations touches the disk or the compiler. For NDCL_MATMUL_CLBLAST, add CLBlast's program
 * by name, such as "gemm.f32".
 */
NDCL_API ndcl_status ndcl_prepare(ndcl_device *device, const ndcl_manifest *manifest);

/**
 * The same on a background thread. The manifest may be destroyed at once. An operation waits only
 * for its own program. Closing the device finishes the program in hand and drops the rest. So does
 * exiting, if the main thread made this call.
 */
NDCL_API ndcl_status ndcl_prepare_async(ndcl_device *device, const ndcl_manifest *manifest);

/** Waits for the background thread, and reports its first failure since the last such wait. */
NDCL_API ndcl_status ndcl_wait_prepared(ndcl_device *device);

typedef struct ndcl_precompiled {
    size_t size;
    uint64_t bytes;      /**< Of the entry. */
    bool was_present;    /**< Whether a sound entry was there already. */
    bool lacks_native;   /**< The entry holds only code that the driver must compile further. */
    uint8_t reserved[6]; /**< Zero. */
} ndcl_precompiled;

/**
 * Sees to it that one program is on disk, and fails if it cannot be saved. It keeps nothing in
 * memory and evicts nothing. To cover an operation, do this for all of a completed manifest. If
 * the program is CLBlast's and cannot be built, ndcl's own for that type is saved in its place.
 */
NDCL_API ndcl_status ndcl_precompile(ndcl_device *device, const ndcl_manifest *manifest, int index,
                                     ndcl_precompiled *outcome);

/* ---- Programs' text ----------------------------------------------------------------------- */

/** Set either `device` or `vendor`. */
typedef struct ndcl_source_options {
    size_t size;
    ndcl_device *device;
    /** "amd", "intel" or "nvidia", for a GPU that need not be present. CLBlast needs a device. */
    const char *vendor;
    /** Nonzero gives the text for such a device that has no fp64. */
    int32_t without_fp64;
    int32_t reserved; /**< Zero. */
} ndcl_source_options;

/**
 * The OpenCL C that the driver is given for one program, after a line of comment with the build
 * options. As with snprintf, it is cut to fit `capacity` bytes, and `*length` is that of the whole
 * text. `length` may be null, and so may `text` if `capacity` is 0.
 */
NDCL_API ndcl_status ndcl_format_source(const ndcl_manifest *manifest, int index, char *text,
                                        size_t capacity, size_t *length,
                                        const ndcl_source_options *options);

/* ---- Maintenance -------------------------------------------------------------------------- */

/* These need no device. They find the cache as ndcl_open would, and `options` may be null. */

typedef struct ndcl_cache_info {
    size_t size;
    char directory[4096]; /**< The writable one, which need not exist yet. */
    uint64_t limit;       /**< Bytes. */
} ndcl_cache_info;

/** Tells where programs would be saved, and how much room they would have. */
NDCL_API ndcl_status ndcl_describe_cache(const ndcl_open_options *options, ndcl_cache_info *info);

typedef enum ndcl_entry_state {
    NDCL_ENTRY_SOUND = 0,
    NDCL_ENTRY_UNUSABLE = 1,    /**< Damaged, unreadable or not trusted. */
    NDCL_ENTRY_OTHER_FORMAT = 2 /**< Written by another version of ndcl. */
} ndcl_entry_state;

/** No string is null. Those that cannot be read from the entry are empty. */
typedef struct ndcl_cache_entry {
    size_t size;
    const char *path;
    const char *signature;
    const char *device;
    const char *driver;
    const char *problem; /**< Why it is not sound. */
    uint64_t bytes;
    int64_t last_use;    /**< Seconds since 1970. Uses of a read-only cache are not noted. */
    int32_t state;       /**< An ndcl_entry_state. */
    bool has_native;     /**< Whether ndcl added machine code to the driver's binary. */
    uint8_t reserved[3]; /**< Zero. */
} ndcl_cache_entry;

/** The entry lasts until the visitor returns. */
typedef void ndcl_entry_visitor(const ndcl_cache_entry *entry, void *context);

/** Verifies and visits each entry: the writable cache's by name, then each read-only cache's. */
NDCL_API ndcl_status ndcl_list_cache(const ndcl_open_options *options, ndcl_entry_visitor *visit,
                                     void *context);

typedef struct ndcl_pruned {
    size_t size;
    uint64_t removed; /**< Entries. */
    uint64_t removed_bytes;
    uint64_t kept;
    uint64_t kept_bytes;
} ndcl_pruned;

/**
 * Removes the least recently used entries of the writable cache until the rest fit the limit. A
 * limit of "0" clears it. Other files are left alone. `outcome` may be null.
 */
NDCL_API ndcl_status ndcl_prune_cache(const ndcl_open_options *options, ndcl_pruned *outcome);

#ifdef __cplusplus
}
#endif

#endif
