// Converts a promoted input's part of a patch onto its stage. All the inputs share this code.
//
// Takes from C:
//   COMMON         the type, in memory, that the program computes in
//   COMMON_BYTES   the width of its real part
// From map/promoted.cl:
//   PROMOTED_BITS   a promoted element, with zeros above it
//   IS_FLOAT_FORMAT  whether an input of that format holds floats
// From map/stage_cpu.cl:
//   sheet          one parameter's part of a patch

// With constants for the last two, this is a loop of vectors.
INLINE void convert_run(COMMON *restrict stage, global const void *run, long length, long step,
                        uint format, uint width, bool is_float)
{
    format = (format & ~FORMAT_WIDTH) | width;
    VECTORISED
    for (long i = 0; i < length; i++) {
        const PROMOTED_BITS bits = load_promoted(run, i * step, width);
        stage[i] = is_float ? from_float(bits, format) : from_integer(bits, format);
    }
}

static __attribute__((noinline)) void gather_promoted(COMMON *stage, global const char *data,
                                                      const sheet *from, uint format)
{
    const sheet part = *from;
    const long width = format & FORMAT_WIDTH;
#pragma unroll 1
    for (long j = 0; j < part.rows; j++, stage += part.length) {
        global const char *run = data + (part.first + j * part.row_step) * width;
        for (long byte = 0; part.step == 1 && byte < part.length * width; byte += LINE_BYTES)
            PREFETCH(run + byte + part.ahead * width);
        UNROLLED (power, 4) {
            if (1 << power > COMMON_BYTES || width != 1 << power) continue;
            if (power > 0 && IS_FLOAT_FORMAT(format))
                convert_run(stage, run, part.length, part.step, format, 1 << power, true);
            else
                convert_run(stage, run, part.length, part.step, format, 1 << power, false);
        }
    }
}
