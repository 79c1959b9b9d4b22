#include "tune/contest.h"

#include "bench/measuring/timing.h"
#include "cli/files/host.h"
#include "tune/verdict.h"

// Gives the time of one call, from the first batch that is long enough.
static exit_status time_batch(const arena *place, const contestant *player, int index,
                              int64_t *calls, double *ms)
{
    for (;;) {
        const double start = now_ms();
        for (int64_t i = 0; i < *calls; i++)
            TRY(checked(run_probe(place, player, index)));
        TRY(checked(ndcl_wait(ndcl_default_stream(player->device))));
        const double elapsed = now_ms() - start;
        *ms = elapsed / (double)*calls;
        if (elapsed >= 0.5 * BATCH_MS) return SUCCEEDED;
        *calls = (int64_t)(BATCH_MS / *ms);
    }
}

// Each goes first in turn, since a machine's speed drifts.
static exit_status play(const arena *place, const contestant *holder, const contestant *challenger,
                        int index, match *times)
{
    int64_t calls = 1;
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        const int round = turn / 2;
        if ((turn + round) % 2)
            TRY(time_batch(place, challenger, index, &calls, &times->challenger_ms[round]));
        else
            TRY(time_batch(place, holder, index, &calls, &times->holder_ms[round]));
    }
    return SUCCEEDED;
}

exit_status challenge(const arena *place, const contestant *holder, const contestant *challenger,
                      bool *wins)
{
    *wins = true;
    for (int attempt = 0; attempt < 2 && *wins; attempt++) {
        match matches[MOST_PROBES];
        for (int i = 0; i < place->count; i++)
            TRY(play(place, holder, challenger, i, &matches[i]));
        *wins = challenger_wins(matches, place->count);
    }
    return SUCCEEDED;
}

// In bytes read and written per millisecond.
static exit_status measure_copy(const arena *place, double *speed)
{
    enum { CALLS = 4 };
    ndcl_stream *stream = ndcl_default_stream(place->judge);
    ndcl_array copy = {0};
    ndcl_status status = ndcl_copy(stream, ndcl_new(&copy), place->data);
    double ms[FEWEST_BATCHES + 2] = {0};
    for (size_t batch = 0; batch < COUNT_OF(ms) && !status; batch++) {
        const double start = now_ms();
        for (int i = 0; i < CALLS && !status; i++)
            status = ndcl_copy(stream, copy, place->data);
        if (!status) status = ndcl_wait(stream);
        ms[batch] = (now_ms() - start) / CALLS;
    }
    const exit_status outcome = checked(status);
    ndcl_release(&copy);
    *speed = 2 * (double)bytes_of(place->data) / median(ms, COUNT_OF(ms));
    return outcome;
}

exit_status tabulate(const arena *place, const contestant *before, const contestant *after,
                     journal *notes)
{
    double copy_speed;
    TRY(measure_copy(place, &copy_speed));
    for (int i = 0; i < place->count; i++) {
        match times;
        TRY(play(place, before, after, i, &times));
        const double old_ms = median(times.holder_ms, ROUNDS);
        const double new_ms = before == after ? old_ms : median(times.challenger_ms, ROUNDS);
        const double copy_ms =
            (double)(bytes_of(place->source[i]) + bytes_of(place->result[i])) / copy_speed;
        char row[160];
        snprintf(row, sizeof row, "%-4s %-7s %-20s %9.3f %9.3f %7.3f %7.3f",
                 ndcl_type_name((ndcl_type)place->data.type), place->family->name,
                 place->probes[i].name, old_ms, new_ms, copy_ms / old_ms, copy_ms / new_ms);
        TRY(add_note(notes, "row", row));
    }
    return SUCCEEDED;
}

void print_table(const journal *notes)
{
    printf("%33s %19s %15s\n%33s %9s %9s %7s %7s\n", "", "ms", "share of a copy", "", "before",
           "after", "before", "after");
    for (const char *row = NULL; (row = next_note(notes, "row", row));)
        puts(row);
}
