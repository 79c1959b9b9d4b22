#include "families/matmul/clblast/library.h"

#include "base/status.h"
#include "base/types.h"
#include "device/binding.h"
#include "device/errors.h"
#include "device/stand_in/replay.h"
#include "families/matmul/clblast/tuning.h"

#include <clblast_c.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#define EACH_FUNCTION(DO)                                                                          \
    DO(Sgemm)                                                                                      \
    DO(Dgemm)                                                                                      \
    DO(Cgemm)                                                                                      \
    DO(Zgemm)                                                                                      \
    DO(Sgemv)                                                                                      \
    DO(Dgemv)                                                                                      \
    DO(Cgemv)                                                                                      \
    DO(Zgemv)                                                                                      \
    DO(Sdot)                                                                                       \
    DO(Ddot)                                                                                       \
    DO(Cdotu)                                                                                      \
    DO(Zdotu)                                                                                      \
    DO(OverrideParameters)

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declarator.
#define DECLARE(name) __typeof__(&CLBlast##name) name;
static struct {
    EACH_FUNCTION(DECLARE)
} clblast;

// CLBlast takes several launches' time to plan a call, and loops repeat their calls.
typedef struct {
    blas_call call;
    recording launches; // A failure too, since CLBlast prints a complaint each time.
} remembered_call;

enum { REMEMBERED_CALLS = 16 };

// What has been settled for one type on one device. Like CLBlast's own caches, it is never freed.
typedef struct setup {
    cl_device_id device;
    int type;
    void *stand_in;
    bool has_checked_gemm;
    bool prefers_rows; // Its GEMM kernel takes row-major matrices as they are.
    struct setup *next;
    remembered_call recent[REMEMBERED_CALLS]; // By hash.
} setup;

static setup *setups;

// Guards all above, the stand-ins and CLBlast's caches. It is never held during a compile.
static pthread_mutex_t calling = PTHREAD_MUTEX_INITIALIZER;

#define BIND(name) TRY(bind_function(os_clblast_library, "CLBlast" #name, &clblast.name));

static ndcl_status bind_functions(void)
{
    if (clblast.OverrideParameters) return NDCL_OK; // It is bound last.
    EACH_FUNCTION(BIND)
    return NDCL_OK;
}

static ndcl_status check_clblast(const char *action, CLBlastStatusCode code)
{
    return code ? FAIL(NDCL_ERROR_DRIVER, "CLBlast cannot %s: its status is %d", action, code)
                : NDCL_OK;
}

static ndcl_status override(const setup *self, const char *parameters)
{
    static const CLBlastPrecision precisions[] = {[NDCL_F32] = CLBlastPrecisionSingle,
                                                  [NDCL_F64] = CLBlastPrecisionDouble,
                                                  [NDCL_C64] = CLBlastPrecisionComplexSingle,
                                                  [NDCL_C128] = CLBlastPrecisionComplexDouble};
    parsed_tuning parsed;
    parse_tuning(parameters, &parsed);
    return check_clblast("be tuned", clblast.OverrideParameters(
                                         self->stand_in, parsed.kernel, precisions[self->type],
                                         parsed.count, parsed.names, parsed.values));
}

static ndcl_status find_setup(const physical_device *device, int type, setup **found)
{
    for (*found = setups; *found; *found = (*found)->next) {
        if ((*found)->device == device->id && (*found)->type == type) return NDCL_OK;
    }
    TRY(bind_functions());
    void *stand_in = stand_in_for(device->id);
    setup *fresh = stand_in ? calloc(1, sizeof *fresh) : NULL;
    if (!fresh) return OUT_OF_HOST_MEMORY();
    fresh->device = device->id;
    fresh->type = type;
    fresh->stand_in = stand_in;
    fresh->next = setups;

    ndcl_status status = NDCL_OK;
    for (const char *const *tuning = find_tunings(device, type); *tuning && !status; tuning++)
        status = override(fresh, *tuning);
    if (status)
        free(fresh);
    else
        *found = setups = fresh;
    return status;
}

typedef union {
    uint64_t bits[2];
    float S;
    double D;
    cl_float2 C;
    cl_double2 Z;
} blas_number;

#define NUMBER(field, letter) ((blas_number){{call->scale.field[0], call->scale.field[1]}}).letter
#define OPERAND(column)                                                                            \
    stand_in_buffer(column), (size_t)call->of[column].offset, (size_t)call->of[column].step
#define BY_TYPE(CALL)                                                                              \
    switch (self->type) {                                                                          \
    case NDCL_F32:                                                                                 \
        return CALL(S);                                                                            \
    case NDCL_F64:                                                                                 \
        return CALL(D);                                                                            \
    case NDCL_C64:                                                                                 \
        return CALL(C);                                                                            \
    default:                                                                                       \
        return CALL(Z);                                                                            \
    }

static CLBlastTranspose transpose_of(const blas_operand *matrix)
{
    if (matrix->is_conjugated) return CLBlastTransposeConjugate;
    return matrix->is_column_major ? CLBlastTransposeYes : CLBlastTransposeNo;
}

// A row-major product is also the column-major one of its factors in the other order. CLBlast does
// not make use of that, and would transpose the result.
static CLBlastStatusCode call_gemm(const setup *self, const blas_call *call, cl_command_queue queue)
{
    const bool by_rows = self->prefers_rows;
    const int a = by_rows ? LEFT : RIGHT, b = by_rows ? RIGHT : LEFT;
    const size_t m = (size_t)(by_rows ? call->rows : call->columns);
    const size_t n = (size_t)(by_rows ? call->columns : call->rows);
#define GEMM(letter)                                                                               \
    clblast.letter##gemm(by_rows ? CLBlastLayoutRowMajor : CLBlastLayoutColMajor,                  \
                         transpose_of(&call->of[a]), transpose_of(&call->of[b]), m, n,             \
                         (size_t)call->terms, NUMBER(alpha, letter), OPERAND(a), OPERAND(b),       \
                         NUMBER(beta, letter), OPERAND(TARGET), &queue, NULL)
    BY_TYPE(GEMM)
}

// BLAS has the matrix on the left, where it is the transpose of ours.
static CLBlastStatusCode call_gemv(const setup *self, const blas_call *call, cl_command_queue queue)
{
    const CLBlastLayout order =
        call->of[RIGHT].is_column_major ? CLBlastLayoutRowMajor : CLBlastLayoutColMajor;
#define GEMV(letter)                                                                               \
    clblast.letter##gemv(order, CLBlastTransposeNo, (size_t)call->columns, (size_t)call->terms,    \
                         NUMBER(alpha, letter), OPERAND(RIGHT), OPERAND(LEFT),                     \
                         NUMBER(beta, letter), OPERAND(TARGET), &queue, NULL)
    BY_TYPE(GEMV)
}

static CLBlastStatusCode call_dot(const setup *self, const blas_call *call, cl_command_queue queue)
{
    __typeof__(clblast.Sdot) const dots[] = {[NDCL_F32] = clblast.Sdot,
                                             [NDCL_F64] = clblast.Ddot,
                                             [NDCL_C64] = clblast.Cdotu,
                                             [NDCL_C128] = clblast.Zdotu};
    return dots[self->type]((size_t)call->terms, stand_in_buffer(TARGET),
                            (size_t)call->of[TARGET].offset, OPERAND(LEFT), OPERAND(RIGHT), &queue,
                            NULL);
}

static ndcl_status record(const setup *self, const blas_call *call, recording *launches)
{
    static CLBlastStatusCode (*const routines[])(const setup *, const blas_call *,
                                                 cl_command_queue) = {
        [BLAS_GEMM] = call_gemm, [BLAS_GEMV] = call_gemv, [BLAS_DOT] = call_dot};

    begin_recording(launches);
    const CLBlastStatusCode code = routines[call->program.operation](self, call, self->stand_in);
    end_recording();
    if (launches->has_failed)
        return FAIL(NDCL_ERROR_DRIVER, "CLBlast made a call that cannot be recorded");
    launches->has_failed = code || launches->count == 0;
    TRY(check_clblast("plan the product", code));
    return launches->count ? NDCL_OK : FAIL(NDCL_ERROR_DRIVER, "CLBlast planned no launch");
}

// Bit 0 of `orders` makes the left factor column-major, and bit 1 the right.
static blas_call square_call(signature id, int64_t side, int orders)
{
    return (blas_call){id, side, side, side,
                       .of = {{0, side, false, false},
                              {0, side, orders & 1, false},
                              {0, side, orders >> 1, false}}};
}

// Any call gives the program's text.
static ndcl_status probe(const setup *self, signature id, recording *launches)
{
    const blas_call smallest = square_call(id, 1, 0);
    return record(self, &smallest, launches);
}

static long read_parameter(const char *text, const char *definition)
{
    const char *found = strstr(text, definition);
    return found ? strtol(found + strlen(definition), NULL, 10) : 0;
}

// The kernel that GEMMK=1 selects has two faults. Up to 1.6.2, it is wrong unless its tiles are
// square. And on Intel's GPUs each work-item loads the row that has its index in its sub-group,
// which is taken to be below 8. The compiler may choose 16 or 32, and rows past the end are read.
static bool is_row_kernel_sound(const char *text)
{
    return read_parameter(text, "#define MWG ") == read_parameter(text, "#define NWG ") &&
           !read_parameter(text, "#define SUBGROUP_SHUFFLING_INTEL ");
}

static ndcl_status check_gemm(setup *self, signature id)
{
    recording launches;
    TRY(probe(self, id, &launches));
    const char *text = launches.text;
    self->prefers_rows = read_parameter(text, "#define GEMMK ") == 1;
    if (self->prefers_rows && !is_row_kernel_sound(text)) {
        self->prefers_rows = false;
        TRY(override(self, portable_gemm));
    }
    self->has_checked_gemm = true;
    return NDCL_OK;
}

static ndcl_status set_up(const physical_device *device, signature id, setup **self)
{
    TRY(find_setup(device, id.type, self));
    return id.operation != BLAS_GEMM || (*self)->has_checked_gemm ? NDCL_OK : check_gemm(*self, id);
}

static void copy_recording(recording *to, const recording *from)
{
    memcpy(to, from, offsetof(recording, launches) + (size_t)from->count * sizeof *from->launches);
}

static ndcl_status recall_or_record(const physical_device *device, const blas_call *call,
                                    recording *launches)
{
    setup *self;
    TRY(set_up(device, call->program, &self));
    remembered_call *place = &self->recent[XXH3_64bits(call, sizeof *call) % REMEMBERED_CALLS];
    if (memcmp(&place->call, call, sizeof *call) == 0) {
        copy_recording(launches, &place->launches);
        return launches->has_failed ? FAIL(NDCL_ERROR_DRIVER, "CLBlast has failed this call before")
                                    : NDCL_OK;
    }
    const ndcl_status status = record(self, call, launches);
    place->call = *call;
    copy_recording(&place->launches, launches);
    return status;
}

static ndcl_status copy_text(const physical_device *device, signature id, char **text)
{
    setup *self;
    recording launches;
    TRY(set_up(device, id, &self));
    TRY(probe(self, id, &launches));
    return (*text = strdup(launches.text)) ? NDCL_OK : OUT_OF_HOST_MEMORY();
}

ndcl_status load_clblast(void)
{
    pthread_mutex_lock(&calling);
    const ndcl_status status = bind_functions();
    pthread_mutex_unlock(&calling);
    return status;
}

ndcl_status record_blas_call(const physical_device *device, const blas_call *call,
                             recording *launches)
{
    pthread_mutex_lock(&calling);
    const ndcl_status status = recall_or_record(device, call, launches);
    pthread_mutex_unlock(&calling);
    return status;
}

ndcl_status assemble_blas_program(const physical_device *device, signature id, char **text)
{
    if (!device->traits.has_blas)
        return FAIL(NDCL_ERROR_UNSUPPORTED, "CLBlast is used only through an ICD loader");
    if (describe_type(id.type)->needs_fp64 && !device->traits.has_fp64)
        return FAIL(NDCL_ERROR_UNSUPPORTED, "%s lacks fp64", device->info.name);

    pthread_mutex_lock(&calling);
    const ndcl_status status = copy_text(device, id, text);
    pthread_mutex_unlock(&calling);
    return status;
}

ndcl_status tune_blas(const physical_device *device, int type, const char *parameters)
{
    setup *self;
    pthread_mutex_lock(&calling);
    ndcl_status status = find_setup(device, type, &self);
    if (!status) {
        self->has_checked_gemm = false;
        memset(self->recent, 0, sizeof self->recent);
        status = override(self, parameters);
    }
    pthread_mutex_unlock(&calling);
    return status;
}

// With all sizes zero, one work-group touches no more than a tile's edge.
static cl_int launch_idly(cl_command_queue queue, cl_mem scratch, named_kernels *kernels,
                          recorded_launch *launch)
{
    kernel_step idle;
    memcpy(launch->grid, launch->group, sizeof launch->grid);
    for (cl_uint i = 0; i < launch->argument_count; i++)
        memset(launch->arguments[i].value, 0, sizeof launch->arguments[i].value);
    cl_int code =
        replay_launch(&idle, kernels, launch, (cl_mem[]){scratch, scratch, scratch, scratch});
    if (!code) code = launch_step(queue, &idle);
    return code ? code : clFinish(queue);
}

typedef struct {
    const physical_device *device;
    signature id;
    named_kernels *kernels;
} rehearsal;

// CLBlast chooses kernels by whether a product is small, is whole tiles, and has transposes.
static ndcl_status rehearse(cl_command_queue queue, cl_mem scratch, const void *context)
{
    const rehearsal *job = context;
    const int64_t sides[] = {1, 3 << 12, (3 << 12) + 1};
    for (int i = 0; i < 3 * 4; i++) {
        const blas_call call = square_call(job->id, sides[i / 4], i % 4);
        recording launches;
        TRY(record_blas_call(job->device, &call, &launches));
        for (int k = 0; k < launches.count; k++)
            TRY(check_cl("launch a new kernel",
                         launch_idly(queue, scratch, job->kernels, &launches.launches[k])));
    }
    return NDCL_OK;
}

ndcl_status finish_blas_program(const compiler *driver, signature id, cl_program handle)
{
    if (!driver->device->quirks->compiles_at_launch) return NDCL_OK;
    named_kernels kernels = {.handle = handle};
    const ndcl_status status =
        on_idle_queue(driver, rehearse, &(rehearsal){driver->device, id, &kernels});
    release_named_kernels(&kernels);
    return status;
}
