// What the manual's fragments of C take for granted. A fragment may declare any name anew.
#define CL_TARGET_OPENCL_VERSION 120
#include <ndcl_blas.h>
#include <ndcl_dlpack.h>
#include <ndcl_fft.h>
#include <ndcl_index.h>
#include <ndcl_math.h>
#include <ndcl_opencl.h>
#include <ndcl_scope.h>
#include <ndcl_sort.h>

static ndcl_device *device, *gpu;
static ndcl_stream *stream, *s;
static ndcl_array a, b, c, u, v, w, x, y, z, host, mask, total, to, from, weights, stack;
static ndcl_array image, images, matrix, grid, left, right, rolled, joined, means, first;
static ndcl_array table, indices, counts;
static ndcl_shape shape;
static ndcl_generator generator;
static const ndcl_kernel *kernel;

static float *data;
static int m, n, height, width;
static size_t bytes;

static cl_context context;
static cl_command_queue queue;
static cl_mem memory;

int fail(const char *message);
void read_input(void);
