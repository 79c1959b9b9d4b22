#include "families/matmul/plan.h"

#include "base/integers.h"
#include "base/types.h"
#include "families/matmul/tuning.h"

// A tile that is thinner than this is mostly padding.
enum { MIN_TILED_SIDE = 8, MIN_TILED_OUTPUTS = 128 };

// A GPU is busy with this many work-items on each unit, or a few tiles; a CPU with a few jobs.
enum { ITEMS_PER_UNIT = 2048, JOBS_PER_UNIT = 4 };

// A shorter chunk would spend more on its total than on its terms.
enum { MIN_TILE_TERMS = 256, MIN_ITEM_TERMS = 64, MIN_CPU_CHUNK_BYTES = 1 << 18 };

static int64_t width_of(const product_form *job)
{
    return describe_type(accumulator_type(job->type))->width;
}

static bool has_wide_indices(const product_form *job)
{
    const layout matrix = {3, count_outputs(job), {0}, {job->columns, job->rows, job->terms}};
    const layout terms = {.count = job->terms.length};
    return needs_wide_sum(&matrix, &job->batch) || needs_wide_indices(&terms);
}

static void begin_product(launch_plan *plan, const product_form *job)
{
    product_parameters *p = PARAMETERS(product_parameters, plan);
    axis_store store = {p->axes, 0};
    p->outputs = EMPTY_WALK;
    extend_walk(&store, &p->outputs, job->columns);
    extend_walk(&store, &p->outputs, job->rows);
    for (int i = 0; i < job->batch.rank; i++)
        extend_walk(&store, &p->outputs, job->batch.axis[i]);
    p->batch = (walk){ROW_AXIS + 1, job->batch.rank, job->batch.count};
    p->output_count = make_divisor(p->outputs.count);

    for (int column = 0; column < COLUMNS; column++) {
        p->offset[column] = job->batch.offset[column];
        p->term_stride[column] = job->terms.stride[column];
    }
    p->depth = job->terms.length;
    p->conjugates_left = job->conjugates[LEFT];
    p->conjugates_right = job->conjugates[RIGHT];
    p->scale = job->scale;
}

// Cuts the sums until `jobs` have become `wanted`, but not below `least` terms. Returns the jobs.
static int64_t cut_sums(product_parameters *p, int64_t jobs, int64_t wanted, int64_t least)
{
    const int64_t chunks = clamp(wanted / jobs, 1, larger(p->depth / least, 1));
    p->chunk_length = round_up(divide_up(larger(p->depth, 1), chunks), smaller(least, 256));
    p->chunks = make_divisor(divide_up(larger(p->depth, 1), p->chunk_length));
    return p->jobs = jobs * p->chunks.value;
}

static int64_t count_tiles(const product_form *job, int64_t side)
{
    return job->batch.count * divide_up(job->rows.length, side) *
           divide_up(job->columns.length, side);
}

static int side_of(const launch_plan *plan, int kernel, const device_traits *traits)
{
    return size_kernel(plan->program, kernel, traits).side[TARGET];
}

// Smaller tiles do less per load, but pad less and spread further.
static int choose_tiles(const launch_plan *plan, const product_form *job,
                        const device_traits *traits)
{
    static const int tenths_per_output[] = {
        [MATMUL_TILED] = 10, [MATMUL_MEDIUM_TILES] = 11, [MATMUL_SMALL_TILES] = 15};
    const int64_t most_chunks = larger(job->terms.length / MIN_TILE_TERMS, 1);
    int chosen = MATMUL_SMALL_TILES;
    int64_t least = INT64_MAX;
    for (int kernel = MATMUL_TILED; kernel <= MATMUL_SMALL_TILES; kernel++) {
        const kernel_sizes sizes = size_kernel(plan->program, kernel, traits);
        if (!sizes.pack) continue;
        const int64_t side = sizes.side[TARGET], tiles = count_tiles(job, side);
        const int64_t cost = tiles * side * side * tenths_per_output[kernel];
        const bool fills = tiles * most_chunks * sizes.group >= 128LL * traits->compute_units;
        if (cost >= least || !(fills || kernel == MATMUL_SMALL_TILES)) continue;
        chosen = kernel;
        least = cost;
    }
    return chosen;
}

// Tensor cores are so much faster that they repay padding a tile to four times its size.
bool suits_halves(const product_form *job, const device_traits *traits)
{
    if (!uses_tensor_cores(job->type, MATMUL_HALVES, traits)) return false;
    const kernel_sizes sizes =
        size_kernel(matmul_signature(OWN_KERNELS, job->type), MATMUL_HALVES, traits);
    const int64_t side = sizes.side[TARGET];
    return job->terms.length >= sizes.depth &&
           count_tiles(job, side) * side * side <= 4 * count_outputs(job);
}

bool lies_in_lines(const product_form *job, int factor)
{
    const int64_t side = (factor == LEFT ? job->rows : job->columns).stride[factor];
    const int64_t term = job->terms.stride[factor];
    const int64_t bits =
        job->batch.offset[factor] | stride_bits(&job->batch, 0, factor) | (term == 1 ? side : term);
    return (term == 1 || side == 1) && bits * describe_type(job->type)->width % VECTOR_BYTES == 0;
}

static void plan_tiles(launch_plan *plan, const product_form *job, const device_traits *traits)
{
    product_parameters *p = PARAMETERS(product_parameters, plan);
    const bool on_gpu = traits->shape == SHAPE_GPU;
    const bool in_halves =
        suits_halves(job, traits) && lies_in_lines(job, LEFT) && lies_in_lines(job, RIGHT);
    static const struct {
        const char *name;
        int per_unit;
    } strategies[] = {[MATMUL_TILED] = {"tiles", 2},
                      [MATMUL_MEDIUM_TILES] = {"medium tiles", 8},
                      [MATMUL_SMALL_TILES] = {"small tiles", 16},
                      [MATMUL_HALVES] = {"tensor cores", 2}};
    plan->kernel = in_halves ? MATMUL_HALVES
                   : on_gpu  ? choose_tiles(plan, job, traits)
                             : MATMUL_TILED;
    plan->strategy = strategies[plan->kernel].name;

    const int64_t side = side_of(plan, plan->kernel, traits);
    p->tiles[ROW_AXIS] = make_divisor(divide_up(job->rows.length, side));
    p->tiles[COLUMN_AXIS] = make_divisor(divide_up(job->columns.length, side));
    const int64_t per_unit = on_gpu ? strategies[plan->kernel].per_unit : JOBS_PER_UNIT;
    plan->groups =
        cut_sums(p, count_tiles(job, side), per_unit * traits->compute_units, MIN_TILE_TERMS);
    if (on_gpu) return;

    const int64_t edge = smaller(job->rows.length, side) + smaller(job->columns.length, side);
    p->share = share_jobs(plan, p->jobs, edge * smaller(p->chunk_length, p->depth) * width_of(job),
                          traits);
}

static void deal_items(launch_plan *plan, int64_t items, const device_traits *traits)
{
    product_parameters *p = PARAMETERS(product_parameters, plan);
    p->ways = make_divisor(items);
    p->share = size_kernel(plan->program, plan->kernel, traits).group / items;
    plan->groups = divide_up(p->jobs, p->share);
}

// Work-items share a sum where its terms lie closer than the factors of neighbouring outputs.
static void plan_gpu_sums(launch_plan *plan, const product_form *job, const device_traits *traits)
{
    product_parameters *p = PARAMETERS(product_parameters, plan);
    const int64_t apart = magnitude(job->columns.stride[RIGHT]);
    const bool goes_across =
        job->columns.length >= MIN_TILED_SIDE && apart < magnitude(job->terms.stride[RIGHT]);
    const int most = tuned(&matmul_tuning, MATMUL_SUM_ITEMS, job->type, traits);
    const int64_t items = goes_across ? 1 : power_of_two_below(clamp(p->depth / 4, 1, most));
    cut_sums(p, p->outputs.count, (int64_t)traits->compute_units * ITEMS_PER_UNIT / items,
             items * MIN_ITEM_TERMS);
    deal_items(plan, items, traits);
}

static void plan_cpu_sums(launch_plan *plan, const product_form *job, const device_traits *traits)
{
    product_parameters *p = PARAMETERS(product_parameters, plan);
    const int64_t most = size_kernel(plan->program, MATMUL_SUMS, traits).volume;
    const int64_t length = job->columns.length;
    const int64_t piece = smaller(length, job->columns.stride[RIGHT] == 1 ? most : MIN_TILED_SIDE);
    p->ways = make_divisor(piece);
    p->tiles[COLUMN_AXIS] = make_divisor(divide_up(length, piece));
    p->tiles[ROW_AXIS] = make_divisor(divide_up(job->rows.length, SUMMED_ROWS));

    const int64_t term_bytes = smaller(job->rows.length, SUMMED_ROWS) * piece * width_of(job);
    cut_sums(p, job->batch.count * p->tiles[ROW_AXIS].value * p->tiles[COLUMN_AXIS].value,
             (int64_t)traits->compute_units * JOBS_PER_UNIT,
             larger(MIN_CPU_CHUNK_BYTES / term_bytes, MIN_ITEM_TERMS));
    p->share =
        share_jobs(plan, p->jobs, (smaller(p->chunk_length, p->depth) + 1) * term_bytes, traits);
}

static void plan_sums(launch_plan *plan, const product_form *job, const device_traits *traits)
{
    plan->strategy = "sums";
    plan->kernel = MATMUL_SUMS;
    (traits->shape == SHAPE_GPU ? plan_gpu_sums : plan_cpu_sums)(plan, job, traits);
}

static void plan_merge(launch_plan *plan, const product_form *job, const device_traits *traits)
{
    product_parameters *p = PARAMETERS(product_parameters, plan);
    plan->strategy = "merge";
    plan->kernel = MATMUL_MERGE;
    p->depth = p->chunk_length = p->chunks.value;
    p->chunks = make_divisor(1);
    p->jobs = p->outputs.count;
    if (traits->shape == SHAPE_CPU) {
        p->share = share_jobs(plan, p->jobs, p->depth * width_of(job), traits);
        return;
    }
    const int64_t spare = (int64_t)traits->compute_units * ITEMS_PER_UNIT / p->jobs;
    const int64_t most = size_kernel(plan->program, MATMUL_MERGE, traits).group;
    deal_items(plan, power_of_two_below(clamp(smaller(spare, p->depth / 16), 1, most)), traits);
}

static bool fills_tiles(const product_form *job)
{
    const int64_t rows = job->rows.length, columns = job->columns.length;
    return smaller(rows, columns) >= MIN_TILED_SIDE && rows * columns >= MIN_TILED_OUTPUTS &&
           job->terms.length > 0;
}

void plan_matmul(matmul_plan *plan, const product_form *job, const device_traits *traits)
{
    launch_plan *first = &plan->multiply;
    const bool is_empty = count_outputs(job) == 0;
    begin_plan(first, matmul_signature(OWN_KERNELS, job->type), !is_empty && has_wide_indices(job),
               traits);
    plan->partial_bytes = 0;
    if (is_empty) return;

    begin_product(first, job);
    (fills_tiles(job) ? plan_tiles : plan_sums)(first, job, traits);
    if (PARAMETERS(product_parameters, first)->chunks.value == 1) return;

    plan->partial_bytes =
        PARAMETERS(product_parameters, first)->chunks.value * count_outputs(job) * width_of(job);
    plan->merge = *first;
    plan_merge(&plan->merge, job, traits);
}
