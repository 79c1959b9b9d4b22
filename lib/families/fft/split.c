#include "families/fft/split.h"

#include "families/fft/factors.h"

#include <math.h>

enum {
    // With fewer lines than this, a CPU fills its lanes with the parts of each line,
    FEW_LINES = FFT_LANES / 2,
    // unless that is too short to repay a second sweep.
    SHORT_LINE = 256,
    // The longest factor of a long line. On a CPU, several bundles of these fit a tile.
    LONGEST_FACTOR = 1024,
};

// Zero if a long line cannot have this factor. It is more for a faster kernel.
static double rate_factor(int type, int64_t factor, const device_traits *traits)
{
    if (factor > LONGEST_FACTOR) return 0;
    const fft_tile tile = choose_tile(type, factor, ACROSS_ONE, traits);
    if (!tile.lines || (tile.lines * pair_bytes(type) < RUN_BYTES && factor > LARGEST_RADIX))
        return 0;
    return tile.kernel == FFT_POWER ? 3 : tile.kernel == FFT_LONG_POWER ? 2 : 1;
}

// Takes factors that are about equal, as far as they can be. Returns false if too much is left
// over.
static bool split_into(sweep_list *sweeps, int count, int type, int64_t rest,
                       const device_traits *traits)
{
    for (sweeps->count = 0; sweeps->count < count - 1;) {
        const int left = count - sweeps->count;
        const double even = pow((double)rest, 1.0 / left);
        double most = 0;
        int chosen = 0;
        for (int factor = 2; factor <= LONGEST_FACTOR && factor < rest; factor++) {
            if (rest % factor) continue;
            const double likeness = fmin(factor / even, even / factor);
            // No rate is above 3, and rating takes a while.
            if (3 * likeness <= most) continue;
            const double merit = likeness * rate_factor(type, factor, traits);
            if (merit <= most || (left == 2 && rate_factor(type, rest / factor, traits) == 0))
                continue;
            most = merit;
            chosen = factor;
        }
        if (!chosen) return false;
        sweeps->length[sweeps->count++] = chosen;
        rest /= chosen;
    }
    sweeps->length[sweeps->count++] = (int)rest;
    return true;
}

static bool suits_one_sweep(int type, int64_t length, int64_t lines, crossing across,
                            const device_traits *traits)
{
    const int fitting = choose_tile(type, length, across, traits).lines;
    if (length <= LARGEST_RADIX) return true;
    if (traits->shape == SHAPE_CPU) return fitting && (lines >= FEW_LINES || length < SHORT_LINE);
    return fitting * pair_bytes(type) >= (across ? SECTOR_BYTES : 1);
}

sweep_list split_line(int type, int64_t length, int64_t lines, crossing across,
                      const device_traits *traits)
{
    sweep_list sweeps = {1, {(int)length}};
    if (suits_one_sweep(type, length, lines, across, traits)) return sweeps;
    // At worst, each prime factor has a sweep of its own.
    int count = 2;
    while (!split_into(&sweeps, count, type, length, traits) && count < MOST_SWEEPS)
        count++;
    return sweeps;
}

fixed_sweep describe_fixed_sweep(signature id, int kernel, const device_traits *traits)
{
    const int sweep = kernel - FFT_FIXED;
    if (!id.length || sweep < 0 || sweep >= MOST_FIXED_SWEEPS) return (fixed_sweep){0};
    const sweep_list all =
        split_line(id.type, swept_length(id.length), INT32_MAX, ALONG_BOTH, traits);
    if (sweep >= all.count) return (fixed_sweep){0};
    for (int earlier = 0; earlier < sweep; earlier++) {
        if (all.length[earlier] == all.length[sweep]) return (fixed_sweep){0};
    }
    const crossing across = all.count > 1 ? ACROSS_ONE : ALONG_BOTH;
    return (fixed_sweep){all.length[sweep],
                         choose_tile(id.type, all.length[sweep], across, traits)};
}
