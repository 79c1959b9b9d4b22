#include "families/fft/tiles.h"

#include "base/integers.h"
#include "families/fft/factors.h"
#include "families/fft/tuning.h"

#include <math.h>

enum {
    POWER_DEPTH = 16,
    // A GPU moves runs of these many bytes at close to full speed.
    RUN_BYTES = 64,
    // With fewer lines than this, a CPU fills its lanes with the parts of each line,
    FEW_LINES = FFT_LANES / 2,
    // unless that is too short to repay a second sweep.
    SHORT_LINE = 256,
    // The longest factor of a long line. On a CPU, several bundles of these fit a tile.
    LONGEST_FACTOR = 1024,
};

static int pair_bytes(int type)
{
    return 2 * describe_type(type)->width;
}

static int choose(int which, int type, const device_traits *traits)
{
    return tuned(&fft_tuning, which, type, traits);
}

// See the tile of cl/fft/power_gpu.cl.
static kernel_sizes size_power(int type, int64_t wanted_group, const device_traits *traits)
{
    const int64_t most = traits->local_bytes / ((int64_t)pair_bytes(type) * (POWER_DEPTH + 2));
    const int64_t group =
        power_of_two_below(smaller(smaller(wanted_group, traits->group_size), most));
    return (kernel_sizes){1, (int)group, .depth = POWER_DEPTH};
}

// A small group waits less at its barriers, so the largest serves only the lines that need it.
static kernel_sizes size_long_power(int type, const device_traits *traits)
{
    const kernel_sizes usual = size_power(type, choose(FFT_POWER_GROUP, type, traits), traits);
    const kernel_sizes largest = size_power(type, traits->group_size, traits);
    return largest.group > usual.group ? largest : NO_KERNEL;
}

// Gaps take up to an eighth more room.
static kernel_sizes size_mixed(int type, const device_traits *traits)
{
    const int group = (int)smaller(choose(FFT_MIXED_GROUP, type, traits), traits->group_size);
    const int depth = choose(FFT_MIXED_DEPTH, type, traits);
    const int64_t most = (traits->local_bytes - 256) / 2 / pair_bytes(type);
    return (kernel_sizes){1, group, depth,
                          .volume = (int)smaller(group * depth * 9 / 8 + 16, most)};
}

kernel_sizes size_general_fft(int type, int kernel, const device_traits *traits)
{
    if (traits->shape == SHAPE_CPU) {
        const int64_t wanted = choose(FFT_TILE_KIB, type, traits) << 10;
        const int64_t volume = smaller(wanted, traits->local_bytes) / FFT_LANES / pair_bytes(type);
        return kernel <= FFT_MIXED ? (kernel_sizes){1, 1, .volume = (int)volume} : NO_KERNEL;
    }
    switch (kernel) {
    case FFT_CHIRP:
        return (kernel_sizes){.pack = 1, .group = small_group(traits)};
    case FFT_MIXED:
        return size_mixed(type, traits);
    case FFT_POWER:
        return size_power(type, choose(FFT_POWER_GROUP, type, traits), traits);
    case FFT_LONG_POWER:
        return size_long_power(type, traits);
    default:
        return NO_KERNEL;
    }
}

// ---- One sweep ----------------------------------------------------------------------------------

// Along a line, fewer work-items than this would each take a part of a sector.
static int least_ways(int type, crossing across)
{
    return across == ACROSS_BOTH ? 1 : SECTOR_BYTES / pair_bytes(type);
}

// Across lines, the pitch deals the banks out among them.
static fft_tile fit_power(int type, int kernel, int length, crossing across,
                          const device_traits *traits)
{
    const kernel_sizes sizes = size_general_fft(type, kernel, traits);
    const int ways = sizes.pack ? length / sizes.depth : 0;
    if (length & (length - 1) || ways < larger(least_ways(type, across), 2) || ways > sizes.group)
        return (fft_tile){0};
    const int lines = sizes.group / ways, skew = across ? (int)larger(sizes.depth / lines, 1) : 0;
    return (fft_tile){kernel, lines, ways, ways * (sizes.depth + 1) + skew};
}

static int measure_line_with_gaps(int length)
{
    int most = length, done = 1;
    for (uint64_t radices = choose_radices(length, SHAPE_GPU); radices; radices >>= RADIX_BITS) {
        const int radix = radices % (1 << RADIX_BITS);
        if (radix % 2 == 0 && radix >= LEAST_GAPPED && done < GAPPED_BELOW && done * radix < length)
            most = (int)larger(most, length + length / radix);
        done *= radix;
    }
    return most;
}

static fft_tile fit_mixed(int type, int length, crossing across, const device_traits *traits)
{
    const kernel_sizes sizes = size_mixed(type, traits);
    const int pitch = measure_line_with_gaps(length) | 1;
    const int64_t ways =
        larger(divide_up(length, sizes.depth), smaller(least_ways(type, across), length));
    int lines = (int)smaller(sizes.group / ways, sizes.volume / pitch);
    const int sector = SECTOR_BYTES / pair_bytes(type);
    if (across && lines > sector) lines -= lines % sector;
    return (fft_tile){FFT_MIXED, lines, lines ? sizes.group / lines : 0, pitch};
}

// An odd pitch keeps bundles out of each other's sets in the cache.
static fft_tile fit_bundles(int type, int length, crossing across, const device_traits *traits)
{
    const int volume = size_general_fft(type, FFT_MIXED, traits).volume, pitch = length | 1;
    const int64_t bundles =
        clamp(volume / pitch, 1, across ? choose(FFT_BUNDLES, type, traits) : 1);
    return (fft_tile){FFT_MIXED, length <= volume ? (int)bundles * FFT_LANES : 0, .pitch = pitch};
}

fft_tile choose_tile(int type, int64_t length, crossing across, const device_traits *traits)
{
    enum { LONGEST_SWEEP = 8192 };
    if (length > LONGEST_SWEEP) return (fft_tile){0};
    if (traits->shape == SHAPE_CPU) return fit_bundles(type, (int)length, across, traits);

    const fft_tile usual = fit_power(type, FFT_POWER, (int)length, across, traits);
    if (usual.lines * pair_bytes(type) >= (across ? RUN_BYTES : 1)) return usual;
    const fft_tile longer = fit_power(type, FFT_LONG_POWER, (int)length, across, traits);
    if (longer.lines || usual.lines) return longer.lines ? longer : usual;
    return fit_mixed(type, (int)length, across, traits);
}

// ---- Several ------------------------------------------------------------------------------------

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
