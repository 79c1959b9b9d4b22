#include "tune/verdict.h"

#include "bench/measuring/timing.h"

#include <math.h>

// A gain on the probes may be a loss on other layouts, so gains must be the clearer.
static const double least_gain = 0.02, least_loss = 0.01, most_loss = 0.025, gain_for_loss = 4;

// Of the logarithm of the holder's time over the challenger's.
typedef struct {
    double gain, error;
} estimate;

static estimate estimate_gain(const match *times)
{
    double gains[ROUNDS], distances[ROUNDS];
    for (int i = 0; i < ROUNDS; i++)
        gains[i] = log(times->holder_ms[i] / times->challenger_ms[i]);
    const double gain = median(gains, ROUNDS);
    for (int i = 0; i < ROUNDS; i++)
        distances[i] = fabs(gains[i] - gain);
    // The standard error of a median of normal values, which outliers do not disturb.
    return (estimate){gain, 1.86 * median(distances, ROUNDS) / sqrt(ROUNDS)};
}

bool challenger_wins(const match *matches, int count)
{
    double gained = 0, lost = 0;
    for (int i = 0; i < count; i++) {
        const estimate found = estimate_gain(&matches[i]);
        if (-found.gain > most_loss + fmin(found.error, most_loss)) return false;
        if (found.gain > fmax(least_gain, 3 * found.error)) gained += found.gain;
        if (-found.gain > fmax(least_loss, 2 * found.error)) lost -= found.gain;
    }
    return gained > gain_for_loss * lost;
}
