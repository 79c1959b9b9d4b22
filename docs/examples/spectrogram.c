// Finds a pulsar's pulses in the samples of a radio receiver, and prints the times of the ten
// strongest. It first makes a spectrogram, which has a row of power for each frequency, or channel.
// The lower the frequency, the later a pulse arrives, so the rows must be lined up before they are
// added. Build it with: cc spectrogram.c -lndcl -lm
#include <math.h>
#include <ndcl_fft.h>
#include <ndcl_index.h>
#include <ndcl_math.h>
#include <ndcl_sort.h>
#include <stdio.h>

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const ndcl_status tried = (call);                                                          \
        if (tried) return tried;                                                                   \
    } while (0)

enum { CHANNELS = 16, TIMES = 500, PERIOD = 50, PEAKS = 10 };
enum { FRAME = 2 * CHANNELS + 2, SAMPLES = TIMES * FRAME }; // Each time has a frame of samples.

static int delay_of(int channel)
{
    return channel * channel / 4;
}

// A tone for each channel. Its power is noise, a pulse at times 7, 57, 107 and so on that is no
// stronger than the noise, and a few bursts of interference. Each channel has its own gain.
static void observe(float samples[SAMPLES])
{
    uint32_t dice = 1;
    for (int channel = 0; channel < CHANNELS; channel++) {
        for (int time = 0; time < TIMES; time++) {
            dice = dice * 1664525 + 1013904223;
            const int noise = 13 + (int)(dice >> 16) % 7;
            const int pulse = time % PERIOD == (7 + delay_of(channel)) % PERIOD ? 3 : 0;
            const int burst = dice >> 24 == 0 ? 400 : 0;
            const double amplitude = sqrt((noise + pulse + burst) << channel % 4);
            for (int n = 0; n < FRAME; n++)
                samples[time * FRAME + n] +=
                    (float)(amplitude * cos(6.283185307179586 * (channel + 1) * n / FRAME));
        }
    }
}

// power = abs(np.fft.rfft(samples.reshape(TIMES, FRAME))[:, 1:-1].T) ** 2
static ndcl_status make_spectrogram(ndcl_stream *s, ndcl_array *power, ndcl_array samples)
{
    ndcl_array spectra = {0};
    TRY(ndcl_rfft(s, ndcl_new(&spectra), ndcl_reshape(samples, NDCL_SHAPE(TIMES, FRAME)),
                  NDCL_AXES(1), NULL));
    const ndcl_array channels = ndcl_transpose(ndcl_slice(spectra, 1, 1, -1, 1));
    TRY(ndcl_apply(s, ndcl_new(power), NDCL_ABSOLUTE, NDCL_ARGS(channels), NULL));
    TRY(ndcl_apply(s, *power, NDCL_MULTIPLY, NDCL_ARGS(*power, *power), NULL));
    return ndcl_release(&spectra);
}

// power /= np.median(power, axis=1, keepdims=True)
static ndcl_status remove_gains(ndcl_stream *s, ndcl_array power)
{
    const ndcl_quantile_options as_column = {.size = sizeof as_column, .keep_axes = 1};
    ndcl_array gains = {0};
    TRY(ndcl_median(s, ndcl_new(&gains), power, NDCL_AXES(1), &as_column));
    TRY(ndcl_apply(s, power, NDCL_DIVIDE, NDCL_ARGS(power, gains), NULL));
    return ndcl_release(&gains);
}

// power[power > 3] = 1
static ndcl_status mask_outliers(ndcl_stream *s, ndcl_array power)
{
    ndcl_array outliers = {0};
    TRY(ndcl_apply(s, ndcl_new(&outliers), NDCL_GREATER, NDCL_ARGS(power, ndcl_real(3)), NULL));
    TRY(ndcl_put_mask(s, power, outliers, ndcl_real(1), 0));
    return ndcl_release(&outliers);
}

// Shifts each row back by its own delay, which astronomers call dedispersion:
// power[:] = np.take_along_axis(power, (np.arange(TIMES) + delays[:, None]) % TIMES, axis=1)
static ndcl_status remove_delays(ndcl_stream *s, ndcl_array power)
{
    int64_t delays[CHANNELS];
    for (int channel = 0; channel < CHANNELS; channel++)
        delays[channel] = delay_of(channel);
    const ndcl_array column = ndcl_host(delays, NDCL_I64, NDCL_SHAPE(CHANNELS, 1));
    const ndcl_index_options wrap = {.size = sizeof wrap, .mode = NDCL_INDEX_WRAP};

    ndcl_array times = {0}, arrivals = {0};
    TRY(ndcl_arange(s, ndcl_new(&times), ndcl_integer(0), ndcl_integer(TIMES), ndcl_integer(1)));
    TRY(ndcl_apply(s, ndcl_new(&arrivals), NDCL_ADD, NDCL_ARGS(times, column), NULL));
    TRY(ndcl_take_along_axis(s, power, power, arrivals, 1, &wrap));
    TRY(ndcl_release(&times));
    return ndcl_release(&arrivals);
}

static ndcl_status run_job(ndcl_stream *s)
{
    static float samples[SAMPLES];
    observe(samples);
    ndcl_array power = {0};
    TRY(make_spectrogram(s, &power, ndcl_host(samples, NDCL_F32, NDCL_SHAPE(SAMPLES))));
    TRY(remove_gains(s, power));
    TRY(mask_outliers(s, power));
    TRY(remove_delays(s, power));

    ndcl_array total = {0}, heights = {0}, times = {0};
    TRY(ndcl_reduce(s, ndcl_new(&total), NDCL_SUM, power, NDCL_AXES(0), NULL));
    TRY(ndcl_top_k(s, ndcl_new(&heights), ndcl_new(&times), total, PEAKS, 0, NULL));
    TRY(ndcl_sort(s, times, times, 0, NULL));
    return ndcl_print(s, stdout, times);
}

int main(void)
{
    ndcl_device *device = NULL;
    ndcl_status status = ndcl_open(NULL, &device);
    if (!status) status = run_job(ndcl_default_stream(device));
    if (status) fprintf(stderr, "%s\n", ndcl_last_error());
    ndcl_close(device); // This frees the arrays too.
    return status != NDCL_OK;
}
