#include "bench/suites/algorithms.h"

#include "bench/algorithms/typed.h"
#include "bench/measuring/timing.h"
#include "bench/names.h"
#include "bench/page.h"
#include "bench/report.h"
#include "bench/trials/outcome.h"
#include "bench/workloads/catalogue.h"

#include <ndcl_math.h>

#define AREA(name) extern const algorithm name##_algorithms[];
#include "bench/algorithms/areas.h"
#undef AREA

static const algorithm *const areas[] = {
#define AREA(name) name##_algorithms,
#include "bench/algorithms/areas.h" // NOLINT(readability-duplicate-include)
#undef AREA
};

enum { MOST_ON_CPU = 1 << 23, TYPED_BYTES_ON_CPU = 1 << 27, COPY_ELEMENTS = 1 << 27 };

// Seeded cases that nobody chose, to show whether the speed is general.
typedef struct {
    group names;
    ndcl_shape (*draw)(uint64_t *seed, typed_work *work);
} series;

static const series all_series[] = {
    {{"random.map", "random.map.median", "random.map.worst"}, draw_map},
    {{"random.reduce", "random.reduce.median", "random.reduce.worst"}, draw_reduction},
};

// Only the name and the group, which is all that a summary needs.
static workload name_case(const series *cases, int number)
{
    workload named = {.group = &cases->names};
    snprintf(named.name, sizeof named.name, "%s.%03d", cases->names.name, number + 1);
    return named;
}

// ---- Choosing -----------------------------------------------------------------------------------

static trial named_trial(const algorithm *work, pattern arrangement)
{
    trial t = {.axis = work->axis, .typed = work->typed, .pattern = arrangement};
    snprintf(t.name, sizeof t.name, "%s%s%s", work->name, arrangement ? "." : "",
             arrangement ? pattern_name(arrangement) : "");
    return t;
}

// An algorithm's own name leaves its variants out, so that it can be measured alone.
static unsigned selected_variants(const algorithm *work, const char *prefix)
{
    if (strcmp(prefix, "algorithms") == 0) return work->variants;
    if (strcmp(prefix, work->name) == 0) return 0;
    unsigned selected = 0;
    for (unsigned bit = 1; bit <= work->variants; bit *= 2)
        if (has_prefix(named_trial(work, (pattern)bit).name, prefix)) selected |= bit;
    return selected & work->variants;
}

// A variant brings the random data with it, to be compared with.
static bool selects(const algorithm *work, const char *prefix)
{
    return strcmp(prefix, "algorithms") == 0 || has_prefix(work->name, prefix) ||
           selected_variants(work, prefix);
}

bool names_an_algorithm(const char *prefix)
{
    for (size_t i = 0; i < COUNT_OF(areas); i++)
        for (const algorithm *work = areas[i]; work->name; work++)
            if (selects(work, prefix)) return true;
    for (size_t i = 0; i < COUNT_OF(all_series); i++)
        for (int number = 0; number < RANDOM_CASES; number++)
            if (has_prefix(name_case(&all_series[i], number).name, prefix)) return true;
    return false;
}

static ndcl_shape shrunk_to_fit(const algorithm *work, const ndcl_device_info *info)
{
    // Room for arrays of 8-byte elements: the inputs, the results and a few copies of each.
    const uint64_t bytes =
        info->memory / 8 < info->max_allocation ? info->memory / 8 : info->max_allocation;
    int64_t most = (int64_t)(bytes / 8), count = 1;
    int64_t most_on_cpu = work->most_on_cpu ? work->most_on_cpu : MOST_ON_CPU;
    if (work->typed) most_on_cpu = TYPED_BYTES_ON_CPU / widest_input(work->typed);
    if (info->kind == NDCL_DEVICE_CPU && most > most_on_cpu) most = most_on_cpu;

    ndcl_shape shape = work->shape;
    for (int axis = 0; axis < shape.rank; axis++)
        count *= shape.length[axis];
    for (; count > most && shape.length[work->shrinks] > 1; count /= 2)
        shape.length[work->shrinks] /= 2;
    return shape;
}

// ---- Timing -------------------------------------------------------------------------------------

typedef struct {
    const algorithm *work;
    trial trial;
    int64_t calls; // In a batch.
} runner;

typedef struct {
    ndcl_stream *stream;
    ndcl_device_info info;
    runner copy;
    bool as_json;
} suite;

static exit_status make_zeros(trial *t)
{
    return checked(ndcl_zeros(t->stream, &t->input[t->inputs++], NDCL_F32, t->shape));
}

static ndcl_status copy(trial *t)
{
    return ndcl_copy(t->stream, ndcl_new(&t->result[0]), t->input[0]);
}

static const algorithm yardstick = {"copy", make_zeros, copy, SHAPE(COPY_ELEMENTS)};

// Makes the inputs and the first results. The caller ends the trial, even after a failure.
static exit_status start_runner(const suite *all, const algorithm *work, pattern arrangement,
                                runner *run)
{
    *run = (runner){work, named_trial(work, arrangement), .calls = 1};
    run->trial.stream = all->stream;
    run->trial.shape = shrunk_to_fit(work, &all->info);
    TRY(work->make(&run->trial));
    if (work->call(&run->trial) || ndcl_wait(all->stream))
        return FAIL(FAILED, "%s: %s", run->trial.name, ndcl_last_error());
    return SUCCEEDED;
}

// Gives the time of one call, from the first batch that is long enough.
static exit_status time_batch(runner *run, double *ms)
{
    for (;;) {
        const double start = now_ms();
        for (int64_t i = 0; i < run->calls; i++) {
            release_results(&run->trial);
            TRY(checked(run->work->call(&run->trial)));
        }
        TRY(checked(ndcl_wait(run->trial.stream)));
        const double elapsed = now_ms() - start;
        *ms = elapsed / (double)run->calls;
        if (elapsed >= BATCH_MS) return SUCCEEDED;
        run->calls = (int64_t)(1.2 * BATCH_MS / *ms) + 1;
    }
}

static exit_status time_beside_copy(suite *all, runner *run, outcome *measured)
{
    double ms[MOST_BATCHES], copy_ms[MOST_BATCHES];
    size_t batches = 0;
    for (const double deadline = now_ms() + PATIENCE_MS; batches < MOST_BATCHES;) {
        TRY(time_batch(&all->copy, &copy_ms[batches]));
        TRY(time_batch(run, &ms[batches]));
        if (++batches >= FEWEST_BATCHES && batches % 2 && now_ms() > deadline) break;
    }
    measured->ms = median(ms, batches);
    measured->gbps = (double)bytes_moved(&run->trial) / measured->ms / 1e6;
    measured->copy_gbps = (double)bytes_moved(&all->copy.trial) / median(copy_ms, batches) / 1e6;
    return SUCCEEDED;
}

static exit_status measure_pattern(suite *all, const algorithm *work, pattern arrangement,
                                   outcome *measured)
{
    runner run;
    exit_status status = start_runner(all, work, arrangement, &run);
    if (!status) status = work->check(&run.trial);
    if (!status) status = time_beside_copy(all, &run, measured);
    if (!status) print_outcome(&run.trial, measured, all->as_json);
    if (status) note_figure(run.trial.name, NAN, NAN);
    end_trial(&run.trial);
    return status;
}

static exit_status measure_if_named(suite *all, const algorithm *work, const command_line *line)
{
    bool is_wanted = false;
    unsigned variants = 0;
    for (int i = 0; i < line->count; i++) {
        is_wanted |= selects(work, line->operands[i]);
        variants |= selected_variants(work, line->operands[i]);
    }
    if (!is_wanted) return SUCCEEDED;

    outcome measured = {.algorithm = work->name, .device = all->info.name};
    TRY(measure_pattern(all, work, RANDOM, &measured));
    measured.random_ms = measured.ms;
    exit_status status = SUCCEEDED;
    for (unsigned bit = 1; bit <= variants; bit *= 2)
        if (variants & bit && measure_pattern(all, work, (pattern)bit, &measured)) status = FAILED;
    return status;
}

static exit_status measure_series(suite *all, const series *cases, const command_line *line)
{
    workload names[RANDOM_CASES];
    figure figures[RANDOM_CASES];
    size_t count = 0;
    uint64_t seed = 1;
    for (int number = 0; number < RANDOM_CASES; number++) {
        typed_work drawn;
        algorithm work = typed_algorithm(&drawn, cases->draw(&seed, &drawn));
        names[count] = name_case(cases, number);
        work.name = names[count].name;
        if (!is_named(work.name, line)) continue;
        outcome measured = {.algorithm = work.name, .device = all->info.name};
        TRY(measure_pattern(all, &work, RANDOM, &measured));
        figures[count] =
            (figure){&names[count], measured.ms, .gbps = measured.gbps,
                     .copy_gbps = measured.copy_gbps, .share = measured.gbps / measured.copy_gbps};
        count++;
    }
    if (count > 1) print_summary(figures, count, all->as_json);
    return SUCCEEDED;
}

static exit_status measure_areas(suite *all, const command_line *line)
{
    exit_status status = SUCCEEDED;
    for (size_t i = 0; i < COUNT_OF(areas); i++)
        for (const algorithm *work = areas[i]; work->name; work++)
            if (measure_if_named(all, work, line)) status = FAILED;
    for (size_t i = 0; i < COUNT_OF(all_series); i++)
        if (measure_series(all, &all_series[i], line)) status = FAILED;
    return status;
}

static exit_status measure_on(ndcl_device *device, const command_line *line, bool as_json)
{
    suite all = {ndcl_default_stream(device), {.size = sizeof all.info}, .as_json = as_json};
    TRY(checked(ndcl_get_device_info(device, &all.info)));
    if (!as_json) print_heading(all.info.name);
    exit_status status = start_runner(&all, &yardstick, RANDOM, &all.copy);
    if (!status) status = measure_areas(&all, line);
    end_trial(&all.copy.trial);
    return status;
}

exit_status measure_algorithms(const command_line *line, bool as_json)
{
    bool is_wanted = false;
    for (int i = 0; i < line->count; i++)
        is_wanted |= names_an_algorithm(line->operands[i]);
    if (!is_wanted) return SUCCEEDED;

    ndcl_device *device;
    TRY(checked(ndcl_open(&line->open, &device)));
    const exit_status status = measure_on(device, line, as_json);
    ndcl_close(device);
    return status;
}
