#include "families/matmul/clblast/plan.h"

#include "base/integers.h"
#include "program/kernels.h"

// CLBlast pads each side of a matrix to whole tiles, which are no larger than this.
enum { TILE = 128 };

static bool as_vector(blas_operand *vector, const layout_axis *axis, int column)
{
    vector->step = axis->length > 1 ? axis->stride[column] : 1;
    return vector->step > 0;
}

static bool as_rows(blas_operand *matrix, const layout_axis *outer, const layout_axis *inner,
                    int column)
{
    matrix->step = outer->length > 1 ? outer->stride[column] : inner->length;
    return (inner->length == 1 || inner->stride[column] == 1) && matrix->step >= inner->length;
}

// BLAS conjugates only what it transposes.
static bool as_matrix(blas_operand *matrix, const layout_axis *down, const layout_axis *across,
                      int column)
{
    if (!matrix->is_conjugated && as_rows(matrix, down, across, column)) return true;
    matrix->is_column_major = true;
    return as_rows(matrix, across, down, column);
}

static bool express_gemm(blas_call *call, const product_form *job)
{
    const int64_t rows = call->rows + TILE, columns = call->columns + TILE;
    return rows * columns < INT32_MAX && // Its padded copies share one buffer.
           rows * columns + (rows + columns) * (call->terms + TILE) < INT32_MAX &&
           as_rows(&call->of[TARGET], &job->rows, &job->columns, TARGET) &&
           as_matrix(&call->of[LEFT], &job->rows, &job->terms, LEFT) &&
           as_matrix(&call->of[RIGHT], &job->terms, &job->columns, RIGHT);
}

static bool is_plain_row(const product_form *job)
{
    return job->rows.length == 1 && !job->conjugates[LEFT] && !job->conjugates[RIGHT];
}

static bool express_gemv(blas_call *call, const product_form *job)
{
    return is_plain_row(job) && as_vector(&call->of[TARGET], &job->columns, TARGET) &&
           as_vector(&call->of[LEFT], &job->terms, LEFT) &&
           as_matrix(&call->of[RIGHT], &job->terms, &job->columns, RIGHT);
}

static bool express_dot(blas_call *call, const product_form *job)
{
    return is_plain_row(job) && !job->scale.scales && !job->scale.adds &&
           as_vector(&call->of[LEFT], &job->terms, LEFT) &&
           as_vector(&call->of[RIGHT], &job->terms, RIGHT);
}

static int64_t forward_reach(const layout_axis *axis, int column)
{
    return (axis->length - 1) * larger(axis->stride[column], 0);
}

// CLBlast's kernels count in `int`, from the start of the buffer.
static bool is_within_reach(const product_form *job, const device_traits *traits)
{
    const int64_t limit = INT32_MAX - (1 << 24); // They count a little past the end.
    for (int column = 0; column < COLUMNS; column++) {
        int64_t last = job->batch.offset[column] + forward_reach(&job->rows, column) +
                       forward_reach(&job->columns, column) + forward_reach(&job->terms, column);
        for (int i = 0; i < job->batch.rank; i++)
            last += forward_reach(&job->batch.axis[i], column);
        if (last > limit) return false;
    }
    // A grid is about as long as a side, and PoCL would compile again for a large one.
    const int64_t side = larger(larger(job->rows.length, job->columns.length),
                                job->routine == BLAS_GEMM ? job->terms.length : 0);
    return job->terms.length <= limit && side <= (traits->shape == SHAPE_CPU ? SMALL_GRID : limit);
}

bool plan_blas(blas_call *call, const product_form *job, const device_traits *traits)
{
    static bool (*const express[])(blas_call *, const product_form *) = {
        [BLAS_GEMM] = express_gemm, [BLAS_GEMV] = express_gemv, [BLAS_DOT] = express_dot};

    if (job->routine == OWN_KERNELS || count_outputs(job) == 0 || job->terms.length == 0)
        return false;
    *call = (blas_call){matmul_signature(job->routine, job->type), job->rows.length,
                        job->columns.length, job->terms.length, .scale = job->scale};
    for (int column = 0; column < COLUMNS; column++)
        call->of[column].is_conjugated = job->conjugates[column];
    move_to_matrix(call, job, 0);
    return is_within_reach(job, traits) && express[job->routine](call, job);
}

// A call takes the host as long as a few launches, and only dot ever cuts a sum into chunks. So
// each call must have work for the whole device. gemv leaves each sum to one work-item, whose
// neighbours must read neighbouring elements.
static bool suits_gpu(const blas_call *call, int64_t units)
{
    enum { MIN_GEMV_TERMS = 512 }; // Fewer would not repay the launch that clears the target.
    const int64_t outputs = call->rows * call->columns, enough = units * TILE * TILE;
    switch (call->program.operation) {
    case BLAS_GEMM:
        return outputs >= enough &&
               smaller(smaller(call->rows, call->columns), call->terms) >= TILE;
    case BLAS_GEMV:
        return outputs >= enough / 8 && call->terms >= MIN_GEMV_TERMS &&
               !call->of[RIGHT].is_column_major;
    default:
        return call->terms >= 8 * enough;
    }
}

// None of its kernels works in blocks that fit a CPU's caches, or uses tensor cores.
bool favours_blas(signature id, const device_traits *traits)
{
    if (traits->shape == SHAPE_CPU) return false;
    const bool ours_are_faster = traits->is_hopper && (id.type == NDCL_F64 || id.type == NDCL_C64);
    return id.operation != BLAS_GEMM || !ours_are_faster;
}

bool suits_blas(const blas_call *call, const device_traits *traits)
{
    return favours_blas(call->program, traits) && suits_gpu(call, traits->compute_units);
}

void move_to_matrix(blas_call *call, const product_form *job, int64_t index)
{
    for (int column = 0; column < COLUMNS; column++)
        call->of[column].offset = job->batch.offset[column];
    for (int i = 0; i < job->batch.rank; i++) {
        const layout_axis *axis = &job->batch.axis[i];
        for (int column = 0; column < COLUMNS; column++)
            call->of[column].offset += index % axis->length * axis->stride[column];
        index /= axis->length;
    }
}
