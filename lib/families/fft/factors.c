#include "families/fft/factors.h"

#include "base/integers.h"

enum { LARGEST_BUTTERFLY_PRIME = 7, MOST_PASSES = 64 / RADIX_BITS };

bool is_smooth(int64_t length)
{
    for (int factor = 2; factor <= LARGEST_RADIX && length > LARGEST_RADIX; factor++) {
        while (length % factor == 0)
            length /= factor;
    }
    return length <= LARGEST_RADIX;
}

int64_t find_fast_length(int64_t least)
{
    static const int eighths[] = {8, 9, 10, 12, 14, 16};
    if (least <= 8) return least;
    const int64_t unit = power_of_two_below(least) / 8;
    int i = 0;
    while (eighths[i] * unit < least)
        i++;
    return eighths[i] * unit;
}

int64_t swept_length(int64_t length)
{
    return is_smooth(length) ? length : find_fast_length(2 * length - 1);
}

// The butterflies that each shape's kernels have, from the largest down.
static const int butterflies[2][12] = {
    [SHAPE_GPU] = {16, 12, 10, 9, 8, 7, 6, 5, 4, 3, 2},
    [SHAPE_CPU] = {8, 7, 5, 4, 3, 2},
};

typedef struct {
    int count, sum;
    int radix[MOST_PASSES];
} pass_list;

// The fewest passes, and among those the most alike.
// NOLINTNEXTLINE(misc-no-recursion)
static void search_passes(int rest, const int *allowed, pass_list so_far, pass_list *best)
{
    if (rest == 1 && (so_far.count < best->count || so_far.sum < best->sum)) *best = so_far;
    for (; rest > 1 && so_far.count < best->count && *allowed; allowed++) {
        if (rest % *allowed) continue;
        pass_list longer = so_far;
        longer.radix[longer.count++] = *allowed;
        longer.sum += *allowed;
        search_passes(rest / *allowed, allowed, longer, best);
    }
}

uint64_t choose_radices(int length, kernel_shape shape)
{
    pass_list primes = {0}, best = {MOST_PASSES, INT32_MAX, {0}};
    int rest = length, rough = length;
    for (int factor = 2; rough > 1; factor++) {
        for (; rough % factor == 0; rough /= factor) {
            if (factor <= LARGEST_BUTTERFLY_PRIME) continue;
            primes.radix[primes.count++] = factor;
            rest /= factor;
        }
    }
    search_passes(rest, butterflies[shape], primes, &best);

    // On a GPU, the first passes write short runs, which odd radices spread over all banks. On a
    // CPU, the last pass has no turns to make, so it should be a large one.
    uint64_t radices = 0;
    for (int twos = 4; twos >= 0; twos--) {
        for (int i = 0; i < best.count; i++) {
            if (__builtin_ctz((unsigned)best.radix[i]) == twos)
                radices = radices << RADIX_BITS | (uint64_t)best.radix[i];
        }
    }
    return radices;
}

int count_passes(uint64_t radices)
{
    int count = 0;
    for (; radices; radices >>= RADIX_BITS)
        count++;
    return count;
}
