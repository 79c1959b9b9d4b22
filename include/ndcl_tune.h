/*
 * The sizes of kernels, such as their work-groups and tiles, which `ndcl tune` fits to a device. A
 * device keeps the sizes that it was opened with: those in `sizes` of ndcl_open_options, else those
 * of a profile in its caches, else the usual ones. docs/tuning.md is the manual.
 */
#ifndef NDCL_TUNE_H
#define NDCL_TUNE_H

#include <ndcl.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Which sizes there are, and what they are called, may change with each release. */
typedef struct ndcl_tunable {
    size_t size;
    const char *name;   /**< Such as "copy.w4.tile_reads". */
    const char *family; /**< Such as "copy". */
    /** The values that it may take while the others keep theirs. Each gives right results. */
    const int32_t *candidates;
    int32_t candidate_count;
    int32_t value;
    int32_t usual;    /**< Its value on this device without a profile. */
    int32_t reserved; /**< Zero. */
} ndcl_tunable;

/** The size lasts until the visitor returns. */
typedef void ndcl_tunable_visitor(const ndcl_tunable *size, void *context);

/** Visits each size that operations on `type` depend on. A type of 0 stands for all. */
NDCL_API ndcl_status ndcl_list_tunables(ndcl_device *device, ndcl_type type,
                                        ndcl_tunable_visitor *visit, void *context);

typedef struct ndcl_profile_info {
    size_t size;
    char source[4096];      /**< The profile that gave the device its sizes, or "". */
    char destination[4096]; /**< The file that ndcl_save_profile writes. */
} ndcl_profile_info;

/** Tells where the device's profile is. */
NDCL_API ndcl_status ndcl_describe_profile(ndcl_device *device, ndcl_profile_info *info);

/** Makes the device's sizes the profile for its model, in the writable cache. */
NDCL_API ndcl_status ndcl_save_profile(ndcl_device *device);

#ifdef __cplusplus
}
#endif

#endif
