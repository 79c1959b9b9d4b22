#include "tune/verdict.h"

#include "bench/measuring/timing.h"

#include <math.h>

// A gain on the probes may be a loss on other layouts, so gains must be the clearer.
static const double least_gain = 0.02, least_loss = 0.01, most_loss = 0.025, gain_for_loss = 4;

// The logarithm of the holder's time over the challenger's, or zero if that is within the noise.
static double clear_gain(const match *times)
{
    double gains[ROUNDS], distances[ROUNDS];
    for (int i = 0; i < ROUNDS; i++)
        gains[i] = log(times->holder_ms[i] / times->challenger_ms[i]);
    const double gain = median(gains, ROUNDS);
    for (int i = 0; i < ROUNDS; i++)
        distances[i] = fabs(gains[i] - gain);
    // The standard error of a median of normal values, which outliers do not disturb.
    const double error = 1.86 * median(distances, ROUNDS) / sqrt(ROUNDS);
    return gain > fmax(least_gain, 3 * error) || -gain > fmax(least_loss, 2 * error) ? gain : 0;
}

bool challenger_wins(const match *matches, int count)
{
    double gained = 0, lost = 0;
    for (int i = 0; i < count; i++) {
        const double gain = clear_gain(&matches[i]);
        if (-gain > most_loss) return false;
        *(gain > 0 ? &gained : &lost) += fabs(gain);
    }
    return gained > gain_for_loss * lost;
}
