// Converts a promoted input's part of a patch onto its stage. All the inputs share this code.
//
// Takes from C:
//   COMMON         the type, in memory, that the program computes in
//   COMMON_BYTES   the width of its real part
// From map/promoted.cl:
//   PROMOTED_BITS   holds a promoted element in its low bits
//   IS_FLOAT_FORMAT  whether an input of that format holds floats
// From map/stage_cpu.cl:
//   sheet          one parameter's part of a patch

INLINE PROMOTED_BITS load_promoted(global const void *run, long offset, uint width)
{
    if (width == 1) return ((global const uchar *)run)[offset];
    if (width == 2) return ((global const ushort *)run)[offset];
    if (width == 4) return ((global const uint *)run)[offset];
    return (PROMOTED_BITS)((global const ulong *)run)[offset];
}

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

static __attribute__((noinline)) void gather_promoted(COMMON *stage, global const uchar *data,
                                                      const sheet *from, uint format)
{
    const sheet part = *from;
    const long width = format & FORMAT_WIDTH;
#pragma unroll 1
    for (long j = 0; j < part.rows; j++, stage += part.length) {
        global const uchar *run = data + (part.first + j * part.row_step) * width;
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
