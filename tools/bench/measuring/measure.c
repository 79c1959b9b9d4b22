#include "bench/measuring/measure.h"

#include "bench/measuring/timing.h"
#include "bench/random.h"

#include <inttypes.h>
#include <string.h>

enum { PAGE = 4096, WIDEST_ELEMENT = 16 };

// The result is checked in a few runs of its memory, since a download of it all would take far
// longer than the timing does.
enum { MOST_RUNS = 32, LONGEST_RUN = 256, HOST_READS = 1 << 18 };

// Latencies differ by a tenth of themselves, so telling two apart takes many more.
enum { MOST_LATENCY_BATCHES = 41 };

// The operands in the first slot of their blocks. Calls take the slots in turn, so that none finds
// its data in a cache.
typedef struct {
    ndcl_array source, destination;
    ndcl_array result; // The destination's memory, as one axis.
    int64_t slot_bytes, slots;
} operands;

typedef struct {
    int count;
    int64_t length, start[MOST_RUNS];
} sample;

static operands place_operands(const pool *memory, const workload *work)
{
    const route way = work->job->route;
    const ndcl_array *to = way == DEVICE_TO_HOST ? &memory->host_destination : &memory->destination;
    const ndcl_array *from = way == HOST_TO_DEVICE ? &memory->host_source : &memory->source;
    if (way == IN_PLACE) from = to;

    operands placed = {.slot_bytes = (footprint(work) + PAGE - 1) / PAGE * PAGE};
    placed.slots = work->job->waits ? 1 : memory->bytes / placed.slot_bytes;

    const ndcl_array stored = part_of(from, work->type, work->offset, count_elements(work->shape));
    placed.source = ndcl_flip(ndcl_reshape(stored, work->shape), list_axes(work->flips));
    if (work->order.count) placed.source = ndcl_permute(placed.source, work->order);

    const ndcl_shape shape = work->job->result_shape(work);
    placed.result = part_of(to, result_type(work), work->destination_offset, count_elements(shape));
    placed.destination =
        ndcl_flip(ndcl_reshape(placed.result, shape), list_axes(work->destination_flips));
    return placed;
}

static ndcl_array shifted(ndcl_array array, int64_t bytes)
{
    array.offset += bytes / (int64_t)ndcl_type_size((ndcl_type)array.type);
    return array;
}

static exit_status call(const pool *memory, const workload *work, const operands *placed,
                        int64_t turn)
{
    const int64_t shift = turn % placed->slots * placed->slot_bytes;
    return checked(work->job->call(memory->stream, shifted(placed->destination, shift),
                                   shifted(placed->source, shift), work));
}

static int64_t clamp(int64_t value, int64_t least, int64_t most)
{
    if (value < least) return least;
    return value > most ? most : value;
}

// The first run, the last, and random ones. There are fewer where each element sums up many.
static sample choose_sample(const workload *work, int64_t results)
{
    const int64_t affordable = HOST_READS / elements_per_result(work);
    sample runs = {.length = clamp(clamp(affordable / MOST_RUNS, 1, LONGEST_RUN), 1, results)};
    runs.count = (int)clamp(clamp(affordable / runs.length, 2, MOST_RUNS), 1, results);

    uint64_t seed = (uint64_t)results;
    const int64_t last = results - runs.length;
    for (int i = 1; i < runs.count; i++)
        runs.start[i] = i == 1 ? last : random_below(&seed, last + 1);
    return runs;
}

// Moves a run of the result to `bytes`, or from there.
static exit_status transfer_run(ndcl_stream *stream, const ndcl_array *result, int64_t start,
                                int64_t length, void *bytes, bool write)
{
    const ndcl_type type = (ndcl_type)result->type;
    const ndcl_array run = part_of(result, type, result->offset + start, length);
    if (run.kind == NDCL_KIND_DEVICE) {
        const ndcl_array host = ndcl_host(bytes, type, NDCL_SHAPE(length));
        return checked(write ? ndcl_upload(stream, run, host) : ndcl_download(stream, host, run));
    }
    const size_t width = ndcl_type_size(type);
    void *place = (char *)run.payload.host + (size_t)run.offset * width;
    memcpy(write ? place : bytes, write ? bytes : place, (size_t)length * width);
    return SUCCEEDED;
}

// Gives a job that reads its destination an input there, and leaves no answer in any other's.
static exit_status prepare(const pool *memory, const workload *work, const operands *placed,
                           const sample *runs)
{
    if (work->job->route == IN_PLACE || work->job->route == ACCUMULATING) {
        const ndcl_array input =
            part_of(&memory->source, work->type, work->offset, ndcl_count(placed->result));
        return checked(ndcl_copy(memory->stream, placed->result, input));
    }
    unsigned char poison[LONGEST_RUN * WIDEST_ELEMENT];
    memset(poison, 0xFE, sizeof poison);
    for (int i = 0; i < runs->count; i++)
        TRY(transfer_run(memory->stream, &placed->result, runs->start[i], runs->length, poison,
                         true));
    return SUCCEEDED;
}

static exit_status check_result(const pool *memory, const workload *work, const operands *placed)
{
    const sample runs = choose_sample(work, ndcl_count(placed->result));
    TRY(prepare(memory, work, placed, &runs));
    TRY(call(memory, work, placed, 0));

    const char *stored = memory->host_source.payload.host;
    stored += (size_t)work->offset * ndcl_type_size(work->type);
    const size_t width = ndcl_type_size(result_type(work));
    for (int i = 0; i < runs.count; i++) {
        _Alignas(WIDEST_ELEMENT) char found[LONGEST_RUN * WIDEST_ELEMENT];
        TRY(transfer_run(memory->stream, &placed->result, runs.start[i], runs.length, found,
                         false));
        for (int64_t j = 0; j < runs.length; j++) {
            const int64_t index = runs.start[i] + j;
            if (!work->job->is_right(work, stored, index, found + (size_t)j * width))
                return FAIL(FAILED, "%s: element %" PRId64 " of the result is wrong", work->name,
                            index);
        }
    }
    return SUCCEEDED;
}

// A workload that is being timed.
typedef struct {
    const workload *work;
    operands placed;
    int64_t calls; // In a batch.
    int64_t turn;
} runner;

static runner make_runner(const pool *memory, const workload *work)
{
    return (runner){work, place_operands(memory, work), .calls = 1, .turn = 1};
}

// Gives the time of one call, from the first batch that is long enough.
static exit_status time_batch(const pool *memory, runner *run, double *ms)
{
    for (;;) {
        const double start = now_ms();
        for (int64_t i = 0; i < run->calls; i++)
            TRY(call(memory, run->work, &run->placed, run->turn++));
        TRY(checked(ndcl_wait(memory->stream)));
        const double elapsed = now_ms() - start;
        *ms = elapsed / (double)run->calls;
        if (elapsed >= BATCH_MS) return SUCCEEDED;
        run->calls = (int64_t)(1.2 * BATCH_MS / *ms) + 1;
    }
}

// A machine's speed drifts, so batches of the job alternate with those of its yardstick.
static exit_status time_in_turns(const pool *memory, runner *timed, runner *other, timing *result)
{
    const size_t most = other->work->job->waits ? MOST_LATENCY_BATCHES : MOST_BATCHES;
    double ms[MOST_LATENCY_BATCHES], other_ms[MOST_LATENCY_BATCHES];
    size_t batches = 0;
    for (const double deadline = now_ms() + PATIENCE_MS; batches < most;) {
        TRY(time_batch(memory, other, &other_ms[batches]));
        ms[batches] = other_ms[batches];
        if (timed->work != other->work) TRY(time_batch(memory, timed, &ms[batches]));
        if (++batches >= FEWEST_BATCHES && batches % 2 && now_ms() > deadline) break;
    }
    *result = (timing){median(ms, batches), median(other_ms, batches)};
    return SUCCEEDED;
}

exit_status measure(const pool *memory, const workload *work, const workload *other, timing *result)
{
    runner timed = make_runner(memory, work), yardstick = make_runner(memory, other);
    TRY(checked(ndcl_check(timed.placed.source)));
    TRY(checked(ndcl_check(timed.placed.destination)));
    TRY(check_result(memory, work, &timed.placed));
    return time_in_turns(memory, &timed, &yardstick, result);
}
