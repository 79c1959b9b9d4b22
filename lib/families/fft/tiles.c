#include "families/fft/tiles.h"

#include "base/integers.h"
#include "families/fft/factors.h"
#include "families/fft/tuning.h"

enum { POWER_DEPTH = 16 };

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
    const int ways = length / POWER_DEPTH;
    if (length & (length - 1) || ways < 2 || ways < least_ways(type, across) || ways > sizes.group)
        return (fft_tile){0};
    const int lines = sizes.group / ways, skew = across ? (int)larger(sizes.depth / lines, 1) : 0;
    return (fft_tile){kernel, lines, ways, ways * (sizes.depth + 1) + skew};
}

static int measure_line_with_gaps(int length)
{
    int most = length, done = 1;
    for (uint64_t radices = choose_radices(length, SHAPE_GPU); radices; radices >>= RADIX_BITS) {
        const int radix = first_radix(radices);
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
