// Converts a promoted input's part of a patch onto its stage. All the inputs share this code.
//
// Takes from C:
//   COMMON           the type, in memory, that the program computes in
// From map/promoted.cl:
//   PROMOTED_BITS    holds a promoted element in its low bits
//   IS_FLOAT_FORMAT  whether an input of that format holds floats
//   WITH_ITS_WIDTH   runs a statement with the format's width as a constant
// From map/stage_cpu.cl:
//   sheet            one parameter's part of a patch

// With constants for the last two, this is a loop of vectors.
INLINE void convert_run(COMMON *restrict stage, long stage_step, global const void *run,
                        long length, long step, uint format, int width, bool is_float)
{
    format = (format & ~FORMAT_WIDTH) | width;
    VECTORISED
    for (long i = 0; i < length; i++) {
        const PROMOTED_BITS bits = load_promoted(run, i * step, width);
        stage[i * stage_step] = is_float                 ? from_float(bits, width)
                                : format & FORMAT_SIGNED ? from_signed(bits, format)
                                                         : from_unsigned(bits, format);
    }
}

static __attribute__((noinline)) void gather_promoted(COMMON *stage, global const uchar *data,
                                                      const sheet *from, uint format)
{
    const bool by_columns = lies_by_columns(from);
    const sheet part = by_columns ? (sheet){from->first,    from->rows, from->length,
                                            from->row_step, from->step, from->ahead}
                                  : *from;
    const long stage_step = by_columns ? part.rows : 1, bytes = format & FORMAT_WIDTH;
#pragma unroll 1
    for (long j = 0; j < part.rows; j++, stage += by_columns ? 1 : part.length) {
        global const uchar *run = data + (part.first + j * part.row_step) * bytes;
        for (long byte = 0; part.step == 1 && byte < part.length * bytes; byte += LINE_BYTES)
            PREFETCH(run + byte + part.ahead * bytes);
#define CONVERT_RUN(is_float)                                                                      \
    convert_run(stage, stage_step, run, part.length, part.step, format, width, is_float)
        WITH_ITS_WIDTH(format, width > 1 && IS_FLOAT_FORMAT(format) ? CONVERT_RUN(true)
                                                                    : CONVERT_RUN(false))
    }
}
