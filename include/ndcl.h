/*
 * ndcl: n-dimensional arrays on any OpenCL 1.2 device.
 *
 *     ndcl_device *gpu;
 *     if (ndcl_open(NULL, &gpu)) return fail(ndcl_last_error());
 *     ndcl_stream *s = ndcl_default_stream(gpu);
 *
 *     ndcl_array a = {0};
 *     ndcl_array host = ndcl_host(data, NDCL_F32, NDCL_SHAPE(3, 4));
 *     ndcl_status status = ndcl_upload(s, ndcl_new(&a), host);
 *     if (!status) status = ndcl_reverse(s, ndcl_transpose(a), NDCL_AXES(1));
 *     ndcl_release(&a);
 *
 * Axes, broadcasting, result types, NaN and empty arrays mean what they mean in NumPy 2.
 *
 * Threads may share a device, its streams and its arrays, but no call may be using a device that
 * is being closed, or a stream that is being destroyed. Devices do not survive fork.
 *
 * A struct that begins with `size` may grow. Zero it and set `size` to its sizeof: a zero field
 * always asks for the default. Every other struct, and every enum value, is frozen.
 */
#ifndef NDCL_H
#define NDCL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
/** Marks the functions that the library exports. */
#define NDCL_API __attribute__((visibility("default")))
#else
#define NDCL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** The version of these headers. */
#define NDCL_VERSION "0.1.0"

/** The version of the library in use, which may be later than NDCL_VERSION. */
NDCL_API const char *ndcl_version(void);

/* ---- Errors ------------------------------------------------------------------------------- */

/** A refused call changes no array. A failure on the device shows at the next wait or download. */
typedef enum ndcl_status {
    NDCL_OK = 0,
    NDCL_ERROR_ARGUMENT = 1,      /**< A null pointer, an unknown value, the wrong kind of array. */
    NDCL_ERROR_AXIS = 2,          /**< An axis is out of range or repeated. */
    NDCL_ERROR_SHAPE = 3,         /**< Shapes disagree or overflow, or an index is out of range. */
    NDCL_ERROR_TYPE = 4,          /**< The operation does not take or give this type. */
    NDCL_ERROR_HANDLE = 5,        /**< Released, closed or destroyed; or of another device. */
    NDCL_ERROR_NO_DEVICE = 6,     /**< None that matches the selector, or none after a fork. */
    NDCL_ERROR_UNSUPPORTED = 7,   /**< The device lacks something, such as fp64. */
    NDCL_ERROR_HOST_MEMORY = 8,   /**< The host is out of memory. */
    NDCL_ERROR_DEVICE_MEMORY = 9, /**< The device is out of memory. */
    NDCL_ERROR_COMPILE = 10,      /**< The driver refused a program's text. */
    NDCL_ERROR_DRIVER = 11,       /**< Any other failure of an OpenCL call. */
    NDCL_ERROR_FILE = 12,         /**< A file that the caller named is unusable. */
    NDCL_ERROR_NOT_CACHED = 13    /**< In cache-only mode, a program would have to be compiled. */
} ndcl_status;

/** The message of this thread's latest failure, valid until its next one. Never null. */
NDCL_API const char *ndcl_last_error(void);

/* ---- Types -------------------------------------------------------------------------------- */

/** bool is one byte, 0 or 1. f16 is IEEE binary16. Complex types are (real, imaginary) pairs. */
typedef enum ndcl_type {
    NDCL_NO_TYPE = 0,
    NDCL_BOOL = 1,
    NDCL_I8 = 2,
    NDCL_I16 = 3,
    NDCL_I32 = 4,
    NDCL_I64 = 5,
    NDCL_U8 = 6,
    NDCL_U16 = 7,
    NDCL_U32 = 8,
    NDCL_U64 = 9,
    NDCL_F16 = 10,
    NDCL_F32 = 11,
    NDCL_F64 = 12,
    NDCL_C64 = 13,
    NDCL_C128 = 14
} ndcl_type;

/** Bytes per element, or 0 for an unknown type. */
NDCL_API size_t ndcl_type_size(ndcl_type type);

/** A name such as "f32", or null for an unknown type. */
NDCL_API const char *ndcl_type_name(ndcl_type type);

/** The type of that name, or NDCL_NO_TYPE. */
NDCL_API ndcl_type ndcl_type_named(const char *name);

/* ---- Shapes and axes ---------------------------------------------------------------------- */

#define NDCL_MAX_RANK 16

/** The lengths of an array's axes. Rank 0 stands for one element. */
typedef struct ndcl_shape {
    int64_t rank;
    int64_t length[NDCL_MAX_RANK];
} ndcl_shape;

/** A list of axes. Negative ones count from the last. */
typedef struct ndcl_axes {
    int32_t all; /**< Nonzero stands for every axis of the array, in place of the list. */
    int32_t count;
    int32_t axis[NDCL_MAX_RANK];
} ndcl_axes;

/** A rank or count past NDCL_MAX_RANK is kept, and refused by the call that receives it. */
NDCL_API ndcl_shape ndcl_make_shape(int rank, const int64_t *lengths);
NDCL_API ndcl_axes ndcl_make_axes(int count, const int *axes);
NDCL_API ndcl_axes ndcl_all_axes(void);

/** The cases that NDCL_SHAPE(2, 3) and NDCL_AXES(0, -1), further below, cannot spell. */
#define NDCL_RANK_0 ndcl_make_shape(0, NULL)
#define NDCL_NO_AXES ndcl_make_axes(0, NULL)
#define NDCL_ALL_AXES ndcl_all_axes()

/* ---- Arrays ------------------------------------------------------------------------------- */

/** What an ndcl_array holds. */
typedef enum ndcl_kind {
    NDCL_KIND_UNSET = 0,  /**< Zeroed or released. */
    NDCL_KIND_DEVICE = 1, /**< Elements in a device's buffer. */
    NDCL_KIND_HOST = 2,   /**< Elements in the caller's memory. */
    NDCL_KIND_SCALAR = 3, /**< One value, held in the struct. */
    NDCL_KIND_NEW = 4,    /**< A request that the operation allocate its result. */
    NDCL_KIND_ERROR = 5   /**< A view that could not be made. */
} ndcl_kind;

/** Set on an array that must be released, and clear on its views. */
#define NDCL_FLAG_OWNER 1U

/** Set on a scalar that adapts to the type of the array that it meets. */
#define NDCL_FLAG_WEAK 2U

/**
 * An array or a view of one: a plain value, to be copied freely. Element (i, j, ...) lies
 * `offset + i * strides[0] + j * strides[1] + ...` elements from the start of its memory.
 */
typedef struct ndcl_array {
    int32_t kind;   /**< An ndcl_kind. */
    uint32_t flags; /**< Bits that this header does not name are zero. */
    int32_t type;   /**< An ndcl_type. */
    int32_t rank;
    int64_t shape[NDCL_MAX_RANK];
    int64_t strides[NDCL_MAX_RANK];
    int64_t offset;
    union {
        uint64_t handle;           /**< NDCL_KIND_DEVICE */
        void *host;                /**< NDCL_KIND_HOST */
        struct ndcl_array *result; /**< NDCL_KIND_NEW */
        int64_t opaque[3];
    } payload;
    uint64_t reserved[2]; /**< Zero. */
} ndcl_array;

/** Describes host memory, which stays the caller's. Row-major is the order of C and NumPy. */
NDCL_API ndcl_array ndcl_host(const void *data, ndcl_type type, ndcl_shape shape);

/** The same for the order of Fortran and Julia, where the first axis is contiguous. */
NDCL_API ndcl_array ndcl_host_column_major(const void *data, ndcl_type type, ndcl_shape shape);

/** The same for any strides, in elements. `first` points to element (0, 0, ...). */
NDCL_API ndcl_array ndcl_host_strided(const void *first, ndcl_type type, ndcl_shape shape,
                                      const int64_t *strides);

/** A scalar of a definite type, copied from `value`. */
NDCL_API ndcl_array ndcl_scalar(ndcl_type type, const void *value);

/**
 * Weak scalars, which act as Python's numbers do in NumPy 2: one takes the type of the array that
 * it meets if that is of its kind or a wider one, and is refused if it does not fit.
 */
NDCL_API ndcl_array ndcl_integer(int64_t value);
NDCL_API ndcl_array ndcl_real(double value);
NDCL_API ndcl_array ndcl_complex(double real, double imaginary);

/**
 * As a destination, has the operation allocate a row-major result. On success `*result` is
 * overwritten, not released, and owns the new array. On failure it is untouched.
 */
NDCL_API ndcl_array ndcl_new(ndcl_array *result);

/** The same, with the result converted to `type`. */
NDCL_API ndcl_array ndcl_new_as(ndcl_array *result, ndcl_type type);

/** Makes `*owner` a further owner of the buffer behind `view`, with the view's layout. */
NDCL_API ndcl_status ndcl_retain(ndcl_array *owner, ndcl_array view);

/**
 * Gives up an owner and unsets it; its views become stale. Queued work is not disturbed. An unset
 * array is ignored. A view, or a copy of an owner already released, is an error.
 */
NDCL_API ndcl_status ndcl_release(ndcl_array *owner);

/** For making another array of the same shape. */
NDCL_API ndcl_shape ndcl_shape_of(ndcl_array array);

/** The number of elements, or -1 if `array` is not a valid array. */
NDCL_API int64_t ndcl_count(ndcl_array array);

/* ---- Views -------------------------------------------------------------------------------- */

/*
 * A view changes only shape, strides and offset, of a device or a host array. It allocates
 * nothing, and borrows from the owner that it was made from. One that cannot be made has the kind
 * NDCL_KIND_ERROR, which further views pass on, and the operation that receives it fails.
 */

/** Fails, with the message that an operation would give, if `view` could not be made. */
NDCL_API ndcl_status ndcl_check(ndcl_array view);

/** Runs backwards along `axes`. To move the elements themselves, see ndcl_reverse. */
NDCL_API ndcl_array ndcl_flip(ndcl_array array, ndcl_axes axes);

/** Axis i of the view is axis `order[i]` of the array. */
NDCL_API ndcl_array ndcl_permute(ndcl_array array, ndcl_axes order);

/** Axis `from[i]` of the array is axis `to[i]` of the view. The others keep their order. */
NDCL_API ndcl_array ndcl_moveaxis(ndcl_array array, ndcl_axes from, ndcl_axes to);

/** Reverses the order of all axes. */
NDCL_API ndcl_array ndcl_transpose(ndcl_array array);

/** `turns` quarter turns from axis `from` towards axis `to`: anticlockwise for axes 0 and 1. */
NDCL_API ndcl_array ndcl_rot90(ndcl_array array, int turns, int from, int to);

/** A bound that is left out of a slice. */
#define NDCL_OMIT INT64_MIN

/** Python's `start:stop:step` along one axis, negative and out-of-range bounds included. */
NDCL_API ndcl_array ndcl_slice(ndcl_array array, int axis, int64_t start, int64_t stop,
                               int64_t step);

/** The `start:stop:step` of a slice. Any of them may be NDCL_OMIT. */
typedef struct ndcl_span {
    int64_t start;
    int64_t stop;
    int64_t step;
} ndcl_span;

NDCL_API ndcl_span ndcl_make_span(int64_t start, int64_t stop, int64_t step);

/** Python's `start:stop` and `:`. */
#define NDCL_SPAN(start, stop) ndcl_make_span(start, stop, 1)
#define NDCL_WHOLE ndcl_make_span(NDCL_OMIT, NDCL_OMIT, 1)

/** Slices each of the first `count` axes by its span. NDCL_SLICE, further below, counts them. */
NDCL_API ndcl_array ndcl_slice_spans(ndcl_array array, int count, const ndcl_span *spans);

/** Fixes one index, which may be negative, and drops its axis. */
NDCL_API ndcl_array ndcl_select(ndcl_array array, int axis, int64_t index);

/** Repeats elements to fill `shape`. A view that repeats an element cannot be written. */
NDCL_API ndcl_array ndcl_broadcast(ndcl_array array, ndcl_shape shape);

/** The same elements in row-major order. One length may be -1. Fails if it would need a copy. */
NDCL_API ndcl_array ndcl_reshape(ndcl_array array, ndcl_shape shape);

/** Adds axes of length 1. `axes` are their places in the view. */
NDCL_API ndcl_array ndcl_expand_dims(ndcl_array array, ndcl_axes axes);

/** Drops `axes`, which must have length 1. NDCL_ALL_AXES drops every axis that has. */
NDCL_API ndcl_array ndcl_squeeze(ndcl_array array, ndcl_axes axes);

/**
 * The elements whose index along `column_axis` is that along `row_axis` plus `offset`. Both axes
 * are dropped, and the diagonal becomes the last. Unlike NumPy's, the view can be written.
 */
NDCL_API ndcl_array ndcl_diagonal(ndcl_array array, int64_t offset, int row_axis, int column_axis);

/**
 * NumPy's `sliding_window_view`. `window` has a length for each of `axes`. Those axes then count
 * the places where the window fits, and the window's own axes follow all others. Windows that
 * overlap cannot be written.
 */
NDCL_API ndcl_array ndcl_sliding_windows(ndcl_array array, ndcl_shape window, ndcl_axes axes);

/* ---- Devices ------------------------------------------------------------------------------ */

/** An open device, with its own context, pool of memory and loaded programs. */
typedef struct ndcl_device ndcl_device;

typedef enum ndcl_device_kind {
    NDCL_DEVICE_OTHER = 0,
    NDCL_DEVICE_GPU = 1,
    NDCL_DEVICE_CPU = 2
} ndcl_device_kind;

/** The strings are the driver's own. */
typedef struct ndcl_device_info {
    size_t size;
    int32_t index; /**< Its place among the devices of all platforms. */
    int32_t kind;  /**< An ndcl_device_kind. */
    char name[256];
    char vendor[256];
    char version[256];
    char driver[256];
    char platform[256];
    char platform_version[256];
    uint64_t memory;         /**< Bytes. */
    uint64_t max_allocation; /**< Bytes in the largest array. */
    uint64_t cache;          /**< Bytes of last-level cache, as the driver reports it. */
    uint32_t compute_units;
    bool has_fp64;
    bool shares_host_memory;
    bool is_default;  /**< Whether it is chosen when nothing selects a device. */
    uint8_t reserved; /**< Zero. */
} ndcl_device_info;

/** Counts the devices of all platforms. Finding none is an error that says what to check. */
NDCL_API ndcl_status ndcl_count_devices(int *count);

/** Describes a device without opening it. */
NDCL_API ndcl_status ndcl_describe_device(int index, ndcl_device_info *info);

/** GPUs and CPUs have separate sets of kernels. Either set is correct on any device. */
typedef enum ndcl_kernel_shape {
    NDCL_KERNELS_DEFAULT = 0,
    NDCL_KERNELS_GPU = 1,
    NDCL_KERNELS_CPU = 2
} ndcl_kernel_shape;

/** Info has each hit, miss and compile, with its reason and time. Debug adds each path tried. */
typedef enum ndcl_log_level {
    NDCL_LOG_DEFAULT = 0,
    NDCL_LOG_OFF = 1,
    NDCL_LOG_INFO = 2,
    NDCL_LOG_DEBUG = 3
} ndcl_log_level;

/**
 * Receives a line of the log, without a newline. It may be called on any thread, ndcl's own among
 * them, and on several at once. It must not call ndcl.
 */
typedef void ndcl_log_callback(ndcl_log_level level, const char *line, void *context);

/** A field that is set wins over the environment variable named beside it. */
typedef struct ndcl_open_options {
    size_t size;
    /**
     * NDCL_DEVICE: an index, "gpu", "cpu", or part of a device's or platform's name. "rank" gives
     * each MPI process on a host one of the best devices, and "rank:amd" one that matches "amd".
     */
    const char *device;
    /** NDCL_CACHE_DIR: where compiled programs are kept. */
    const char *cache_dir;
    /** NDCL_LOG: an ndcl_log_level. By default off, or info if there is a `log_callback`. */
    int32_t log;
    /** For tests: an ndcl_kernel_shape. */
    int32_t kernel_shape;
    /** For tests: nonzero uses the kernels with 64-bit indices on arrays of any size. */
    int32_t wide_indices;
    /** NDCL_CACHE_ONLY: positive makes a miss an error instead of a compile, negative does not. */
    int32_t cache_only;
    /** NDCL_CACHE_PATH: read-only caches, separated by ":", or ";" on Windows. "" for none. */
    const char *cache_path;
    /** NDCL_CACHE_MAX: the size limit of the writable cache, such as "500M". By default 1G. */
    const char *cache_max;
    /** NDCL_RECORD: a manifest file, to which each signature in use is added. "" asks for none. */
    const char *record;
    /** Receives the log instead of standard error, with `log_context`, until ndcl_close ends. */
    ndcl_log_callback *log_callback;
    void *log_context;
    /** NDCL_SIZES: kernels' sizes in place of a profile's. "usual" ignores any profile. */
    const char *sizes;
} ndcl_open_options;

/** Opens the selected device: by default the best GPU, else a CPU. `options` may be null. */
NDCL_API ndcl_status ndcl_open(const ndcl_open_options *options, ndcl_device **device);

/**
 * Waits for the device, then frees its streams and buffers. It becomes stale, as do its streams and
 * arrays. Null and a stale device are ignored.
 */
NDCL_API void ndcl_close(ndcl_device *device);

/** As ndcl_describe_device, for one that is open. */
NDCL_API ndcl_status ndcl_get_device_info(const ndcl_device *device, ndcl_device_info *info);

/** Totals since the device was opened. */
typedef struct ndcl_counters {
    size_t size;
    uint64_t launches; /**< Kernels queued by operations. */
    uint64_t compiled; /**< Programs built from source. */
    uint64_t loaded;   /**< Programs read from disk. */
    uint64_t rejected; /**< Entries on disk that were damaged, or that the driver refused. */
    double compile_ms; /**< Time spent building programs from source and saving them. */
    double load_ms;    /**< Time spent reading programs from disk. */
} ndcl_counters;

NDCL_API ndcl_status ndcl_get_counters(ndcl_device *device, ndcl_counters *counters);

/* ---- Memory ------------------------------------------------------------------------------- */

/* Arrays and scratch space come from a pool, where released buffers lie idle until reused. */

/** Sizes are in bytes, as the pool rounds them up. Wrapped memory is not counted. */
typedef struct ndcl_memory_stats {
    size_t size;
    uint64_t limit;       /**< Of `in_use`, `idle` and `draining` together. */
    uint64_t in_use;      /**< By arrays, and by calls that have not returned. */
    uint64_t peak_in_use; /**< Since the device was opened. */
    uint64_t idle;
    uint64_t pinned;      /**< Host memory: the caller's blocks, and the staging area. */
    uint64_t allocations; /**< How many buffers were asked of the driver, */
    uint64_t reuses;      /**< and how many were taken from those that lay idle. */
    uint64_t draining;    /**< Given back to the driver, but still needed by queued work. */
} ndcl_memory_stats;

NDCL_API ndcl_status ndcl_get_memory_stats(ndcl_device *device, ndcl_memory_stats *stats);

/**
 * An allocation that would take the memory in use past the limit fails with
 * NDCL_ERROR_DEVICE_MEMORY. One that needs the room of released arrays waits for the work that is
 * queued on them. Existing arrays are not disturbed. 0 restores the default, the device's memory.
 */
NDCL_API ndcl_status ndcl_set_memory_limit(ndcl_device *device, uint64_t bytes);

/** Gives idle buffers back to the driver, until at most `idle_bytes` are left. */
NDCL_API ndcl_status ndcl_trim_memory(ndcl_device *device, uint64_t idle_bytes);

/**
 * Allocates host memory that this device transfers at the full speed of its bus, and without
 * waiting. It is slow to allocate, so keep it. ndcl_close frees what is left.
 */
NDCL_API ndcl_status ndcl_allocate_pinned(ndcl_device *device, void **data, size_t bytes);

/** Waits for all the device's streams, then frees the block. Null `data` is ignored. */
NDCL_API ndcl_status ndcl_free_pinned(ndcl_device *device, void *data);

/* ---- Streams ------------------------------------------------------------------------------ */

/**
 * Work on one stream runs in order. Order between streams is the caller's job, by events. Any call
 * may wait once its stream has over 4096 launches, transfers and events still to run.
 */
typedef struct ndcl_stream ndcl_stream;

/** The stream that lives as long as the device. */
NDCL_API ndcl_stream *ndcl_default_stream(ndcl_device *device);

/** Makes a further stream, which lasts until ndcl_destroy_stream or ndcl_close. */
NDCL_API ndcl_status ndcl_create_stream(ndcl_device *device, ndcl_stream **stream);

/** Waits for the stream and frees it. It ignores null, a stale or default one, and a scope. */
NDCL_API void ndcl_destroy_stream(ndcl_stream *stream);

/** Returns once all work queued on the stream has finished. */
NDCL_API ndcl_status ndcl_wait(ndcl_stream *stream);

/** Returns true to give up a wait. It runs on the waiting thread, and may call ndcl. */
typedef bool ndcl_interrupt_test(void *context);

/**
 * Waits for the work that is queued on the stream, and runs the test about 20 times a second
 * meanwhile. Giving up is no failure, and the work goes on. Unlike ndcl_wait, this leaves alone the
 * calls that a scope holds back, and the report of an index that was out of range.
 */
NDCL_API ndcl_status ndcl_wait_interruptibly(ndcl_stream *stream,
                                             ndcl_interrupt_test *is_interrupted, void *context);

/**
 * The message of the latest failed call on this stream, whichever thread made it. Never null. It
 * is valid until the calling thread asks again or ends.
 */
NDCL_API const char *ndcl_stream_error(ndcl_stream *stream);

/* ---- Events ------------------------------------------------------------------------------- */

/** A point in a stream's work. It lasts until it is destroyed, even if its device is closed. */
typedef struct ndcl_event ndcl_event;

typedef struct ndcl_event_options {
    size_t size;
    /** Nonzero notes the device's clock at that point, for ndcl_elapsed_ms. */
    int32_t timed;
    int32_t reserved; /**< Zero. */
} ndcl_event_options;

/** Makes an event that is done once all work queued so far has finished. `options` may be null. */
NDCL_API ndcl_status ndcl_record_event(ndcl_stream *stream, ndcl_event **event,
                                       const ndcl_event_options *options);

/** Work that waits for the event is not disturbed. Null and a stale event are ignored. */
NDCL_API void ndcl_destroy_event(ndcl_event *event);

/** Never waits. Fails if the work did. */
NDCL_API ndcl_status ndcl_query_event(ndcl_event *event, bool *is_done);

/** Returns once the event is done. */
NDCL_API ndcl_status ndcl_wait_event(ndcl_event *event);

/** The same, unless the test gives up first, as in ndcl_wait_interruptibly. */
NDCL_API ndcl_status ndcl_wait_event_interruptibly(ndcl_event *event,
                                                   ndcl_interrupt_test *is_interrupted,
                                                   void *context);

/** Holds the stream's later work back until the event, of any device, is done. Returns at once. */
NDCL_API ndcl_status ndcl_continue_after(ndcl_stream *stream, ndcl_event *event);

/** Waits for two timed events of one device, and gives the time from the first to the second. */
NDCL_API ndcl_status ndcl_elapsed_ms(ndcl_event *start, ndcl_event *end, double *ms);

/* ---- Operations --------------------------------------------------------------------------- */

/*
 * Operations queue their work and return. A destination is ndcl_new(&result), or any view with
 * the result's exact shape and a type that NumPy's `same_kind` casting allows. The outcome is as
 * if every input were read before any output was written, whatever overlaps.
 */

/** Makes `*result` the owner of a new row-major array, whose elements are not initialised. */
NDCL_API ndcl_status ndcl_allocate(ndcl_stream *stream, ndcl_array *result, ndcl_type type,
                                   ndcl_shape shape);

/** Host to device, broadcast as in ndcl_copy. The host's memory may be reused on return. */
NDCL_API ndcl_status ndcl_upload(ndcl_stream *stream, ndcl_array destination, ndcl_array host);

/** Device to host. Waits for the stream's earlier work, and for the data to arrive. */
NDCL_API ndcl_status ndcl_download(ndcl_stream *stream, ndcl_array host, ndcl_array source);

/**
 * These two may return before the transfer ends: leave the host's elements alone until the stream
 * has been waited for. They do not wait for it if those are pinned and have no gaps.
 */
NDCL_API ndcl_status ndcl_upload_async(ndcl_stream *stream, ndcl_array destination,
                                       ndcl_array host);
NDCL_API ndcl_status ndcl_download_async(ndcl_stream *stream, ndcl_array host, ndcl_array source);

/**
 * Makes `*result` the owner of a device array that is `host` itself, with no copy. The memory stays
 * the caller's, who may touch it while no queued work does, and free it once the array is released
 * and that work has been waited for. A device that cannot do this gives NDCL_ERROR_UNSUPPORTED.
 */
NDCL_API ndcl_status ndcl_wrap(ndcl_stream *stream, ndcl_array *result, ndcl_array host);

/**
 * Copies between any two views, and converts between any two types as NumPy's `astype` does.
 * Where NumPy leaves it open, a float saturates at an integer type's limits, and NaN becomes 0.
 * The source is broadcast to the destination's shape, as in `destination[...] = source`.
 *
 * A copy onto a flip of itself needs no second buffer. Nor does one onto itself with two axes of
 * one length exchanged, as in ndcl_copy(stream, squares, ndcl_rot90(squares, 1, -2, -1)).
 */
NDCL_API ndcl_status ndcl_copy(ndcl_stream *stream, ndcl_array destination, ndcl_array source);

/**
 * ndcl_copy from the device of `source_stream` to that of `stream`. It follows the earlier work of
 * both streams, and precedes their later work. Between two devices the elements pass through the
 * host's memory, and the call waits for that.
 */
NDCL_API ndcl_status ndcl_copy_between(ndcl_stream *stream, ndcl_array destination,
                                       ndcl_stream *source_stream, ndcl_array source);

/** Reverses the elements along `axes` in place, with no second buffer. */
NDCL_API ndcl_status ndcl_reverse(ndcl_stream *stream, ndcl_array array, ndcl_axes axes);

/**
 * Makes `*array` a row-major copy of `view`, in its own memory. `view` is all of it, transposed,
 * rotated, permuted or flipped, and `*array` takes that shape. The array must have no gaps. A large
 * one needs a thirty-second of its size as scratch memory. Its other views keep their old layout.
 */
NDCL_API ndcl_status ndcl_rearrange(ndcl_stream *stream, ndcl_array *array, ndcl_array view);

/**
 * Moves the elements `shifts[i]` places forwards along the i-th of `axes`. Those that pass the end
 * come round to the start. A shift may be negative, and those of a repeated axis add up.
 * NDCL_ALL_AXES takes a shift for each axis; NumPy's `axis=None` is a roll of a reshaped view.
 */
NDCL_API ndcl_status ndcl_roll(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                               ndcl_axes axes, const int64_t *shifts);

/** Joins `count` arrays that differ in shape only along `axis`, in their common type. */
NDCL_API ndcl_status ndcl_concatenate(ndcl_stream *stream, ndcl_array destination, int count,
                                      const ndcl_array *sources, int axis);

/** Joins `count` arrays of one shape along a new axis, which is `axis` of the result. */
NDCL_API ndcl_status ndcl_stack(ndcl_stream *stream, ndcl_array destination, int count,
                                const ndcl_array *sources, int axis);

/** Repeats the whole source along each axis. As in NumPy, `counts` go with the last axes. */
NDCL_API ndcl_status ndcl_tile(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                               ndcl_shape counts);

/**
 * Repeats each element along `axis`. `counts` is a scalar, or a device or host array of integers
 * with one for each index of the axis. With an array, the call waits for their sum.
 */
NDCL_API ndcl_status ndcl_repeat(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                                 ndcl_array counts, int axis);

/** The margins of `1 2 3`, two wide, are shown beside each. */
typedef enum ndcl_pad_mode {
    NDCL_PAD_CONSTANT = 0, /**< 0 0 and 0 0 */
    NDCL_PAD_EDGE = 1,     /**< 1 1 and 3 3 */
    NDCL_PAD_REFLECT = 2,  /**< 3 2 and 2 1 */
    NDCL_PAD_WRAP = 3,     /**< 2 3 and 1 2 */
    NDCL_PAD_SYMMETRIC = 4 /**< 2 1 and 3 2 */
} ndcl_pad_mode;

typedef struct ndcl_pad_options {
    size_t size;
    int32_t mode;     /**< An ndcl_pad_mode. */
    int32_t reserved; /**< Zero. */
    ndcl_array value; /**< A scalar for NDCL_PAD_CONSTANT. Unset, it is 0. */
} ndcl_pad_options;

/**
 * Adds `widths[2 * i]` elements before the i-th of `axes`, and `widths[2 * i + 1]` after it. A
 * margin may be wider than its axis. `options` may be null.
 */
NDCL_API ndcl_status ndcl_pad(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                              ndcl_axes axes, const int64_t *widths,
                              const ndcl_pad_options *options);

/**
 * Keep the lower or the upper triangle of the matrices in the last two axes, and zero the rest.
 * The diagonal `offset` places above the main one is the last that is kept. They work in place if
 * the destination is the source.
 */
NDCL_API ndcl_status ndcl_tril(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                               int64_t offset);
NDCL_API ndcl_status ndcl_triu(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                               int64_t offset);

/**
 * Flips and turns each image of a batch in its own way. An image is flipped along axis `to` if its
 * element of `flips` is not zero, and then turned as by ndcl_rot90(image, turns, from, to). Only
 * squares can be turned.
 *
 * `turns` and `flips` are device or host arrays of integers or bool, or unset arrays for none.
 * Their axes go with the first of the source's other than `from` and `to`. So for N images of shape
 * (N, H, W, C) or (N, C, H, W), they have shape (N,).
 */
NDCL_API ndcl_status ndcl_orient_each(ndcl_stream *stream, ndcl_array destination,
                                      ndcl_array source, ndcl_array turns, ndcl_array flips,
                                      int from, int to);

/** docs/reductions.md gives each one's result type, and its answer for NaN and for no elements. */
typedef enum ndcl_reduction {
    NDCL_SUM = 1,
    NDCL_PROD = 2,
    NDCL_MIN = 3,
    NDCL_MAX = 4,
    NDCL_ANY = 5,
    NDCL_ALL = 6,
    NDCL_COUNT_NONZERO = 7,
    NDCL_MEAN = 8,
    NDCL_VAR = 9,
    NDCL_STD = 10,
    NDCL_NANSUM = 11,
    NDCL_NANMIN = 12,
    NDCL_NANMAX = 13,
    NDCL_NANMEAN = 14,
    NDCL_ARGMIN = 15, /**< Over several axes, an index counts through them in row-major order. */
    NDCL_ARGMAX = 16,
    NDCL_NANVAR = 17,
    NDCL_NANSTD = 18,
    NDCL_NANARGMIN = 19, /**< If all n elements are NaN, it gives -1 - n, which indexes nothing. */
    NDCL_NANARGMAX = 20
} ndcl_reduction;

/** A name such as "sum" or "count-nonzero". Values run from 1; past the last this is null. */
NDCL_API const char *ndcl_reduction_name(ndcl_reduction reduction);

/** The type of its result for a source of that type, or NDCL_NO_TYPE if either is unknown. */
NDCL_API ndcl_type ndcl_reduction_type(ndcl_reduction reduction, ndcl_type source);

typedef struct ndcl_reduce_options {
    size_t size;
    /** Nonzero keeps the reduced axes in the result, with length 1. */
    int32_t keep_axes;
    /** An ndcl_type for the result. As with NumPy's `dtype`, values are converted to it first. */
    int32_t type;
    /** var and std divide by the number of elements minus this. */
    double ddof;
} ndcl_reduce_options;

/** Reduces `source` over `axes`. `options` may be null. */
NDCL_API ndcl_status ndcl_reduce(ndcl_stream *stream, ndcl_array destination,
                                 ndcl_reduction reduction, ndcl_array source, ndcl_axes axes,
                                 const ndcl_reduce_options *options);

/** A reduction that gives indices, such as NDCL_ARGMAX. It writes their elements to `values`. */
NDCL_API ndcl_status ndcl_reduce_with_values(ndcl_stream *stream, ndcl_array destination,
                                             ndcl_array values, ndcl_reduction reduction,
                                             ndcl_array source, ndcl_axes axes,
                                             const ndcl_reduce_options *options);

typedef struct ndcl_weighted_mean_options {
    size_t size;
    /** Nonzero keeps the reduced axes in the result, with length 1. */
    int32_t keep_axes;
    /** A floating or complex ndcl_type for the result, which also sets the precision. */
    int32_t type;
    /** Nonzero leaves out each NaN of the source, and its weight. */
    int32_t skip_nan;
    int32_t reserved; /**< Zero. */
} ndcl_weighted_mean_options;

/**
 * `sum(source * weights) / sum(weights)` over `axes`, or NaN where the weights add up to 0. The
 * weights are real, and on the device or the host. They are broadcast to the source's shape. But if
 * they have an axis for each of `axes`, and fewer than the source, they lie along those, as in
 * NumPy's `average`. `options` may be null.
 */
NDCL_API ndcl_status ndcl_weighted_mean(ndcl_stream *stream, ndcl_array destination,
                                        ndcl_array source, ndcl_array weights, ndcl_axes axes,
                                        const ndcl_weighted_mean_options *options);

/** NaN passes only NDCL_NE. Complex numbers are ordered by real part, then by imaginary part. */
typedef enum ndcl_comparison {
    NDCL_GT = 1,
    NDCL_GE = 2,
    NDCL_LT = 3,
    NDCL_LE = 4,
    NDCL_EQ = 5,
    NDCL_NE = 6
} ndcl_comparison;

typedef struct ndcl_find_options {
    size_t size;
    /** Nonzero keeps the searched axes in the result, with length 1. */
    int32_t keep_axes;
    /** Nonzero finds the last match, not the first. */
    int32_t last;
} ndcl_find_options;

/**
 * The first index along `axes` at which `source` passes the comparison with `threshold`, as i64, or
 * -1 if there is none. Over several axes, it counts through them in row-major order. `threshold`
 * is a scalar, or a device or host array that broadcasts to the source's shape. `options` may be
 * null.
 */
NDCL_API ndcl_status ndcl_find(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                               ndcl_comparison comparison, ndcl_array threshold, ndcl_axes axes,
                               const ndcl_find_options *options);

typedef struct ndcl_scan_options {
    size_t size;
    /**
     * Nonzero leaves each element out of its own result. A line then starts with 0, 1, the type's
     * highest value or its lowest, which for floats are infinite.
     */
    int32_t exclusive;
    /** An ndcl_type to which the source is converted first, and which the result has. */
    int32_t type;
} ndcl_scan_options;

/**
 * The running NDCL_SUM, NDCL_PROD, NDCL_MIN or NDCL_MAX along `axis`, in the type that ndcl_reduce
 * gives. To scan backwards, flip both the source and the destination. `options` may be null.
 */
NDCL_API ndcl_status ndcl_scan(ndcl_stream *stream, ndcl_array destination,
                               ndcl_reduction reduction, ndcl_array source, int axis,
                               const ndcl_scan_options *options);

/* ---- Literals ----------------------------------------------------------------------------- */

#ifdef __cplusplus
}

/* C++ has no compound literals, and its braces refuse to narrow a size_t. */
extern "C++" {
template <typename... Lengths> inline ndcl_shape ndcl_shape_from(Lengths... lengths)
{
    const int64_t list[] = {static_cast<int64_t>(lengths)...};
    return ndcl_make_shape(static_cast<int>(sizeof...(lengths)), list);
}

template <typename... Axes> inline ndcl_axes ndcl_axes_from(Axes... axes)
{
    const int list[] = {static_cast<int>(axes)...};
    return ndcl_make_axes(static_cast<int>(sizeof...(axes)), list);
}

template <typename... Spans> inline ndcl_array ndcl_slice_from(ndcl_array array, Spans... spans)
{
    const ndcl_span list[] = {spans...};
    return ndcl_slice_spans(array, static_cast<int>(sizeof...(spans)), list);
}
}

#define NDCL_SHAPE(...) ndcl_shape_from(__VA_ARGS__)
#define NDCL_AXES(...) ndcl_axes_from(__VA_ARGS__)
#define NDCL_SLICE(array, ...) ndcl_slice_from(array, __VA_ARGS__)

#else

/** Expands to a count and an array, evaluating each item once. Only C has it. */
#define NDCL_LIST(type, ...)                                                                       \
    (int)(sizeof((type[]){__VA_ARGS__}) / sizeof(type)), ((type[]){__VA_ARGS__})

/** A shape or axes from one or more integers, which need not be constants. They work in C++ too. */
#define NDCL_SHAPE(...) ndcl_make_shape(NDCL_LIST(int64_t, __VA_ARGS__))
#define NDCL_AXES(...) ndcl_make_axes(NDCL_LIST(int, __VA_ARGS__))

/** `a[:, 1:-1]` is NDCL_SLICE(a, NDCL_WHOLE, NDCL_SPAN(1, -1)). It works in C++ too. */
#define NDCL_SLICE(array, ...) ndcl_slice_spans(array, NDCL_LIST(ndcl_span, __VA_ARGS__))

#endif

#endif
