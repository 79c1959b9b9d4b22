/*
 * Fourier transforms of any length, and convolutions. docs/fft.md is the manual. The inputs of
 * both may be host arrays.
 *
 *     ndcl_array spectra;
 *     ndcl_status status = ndcl_rfft(stream, ndcl_new(&spectra), x, NDCL_AXES(-1), NULL);
 */
#ifndef NDCL_FFT_H
#define NDCL_FFT_H

#include <ndcl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Transforms --------------------------------------------------------------------------- */

/** Which direction is divided by the length. */
typedef enum ndcl_fft_norm {
    NDCL_NORM_BACKWARD = 0, /**< The inverse. */
    NDCL_NORM_ORTHO = 1,    /**< Both, by its square root. */
    NDCL_NORM_FORWARD = 2   /**< The forward transform. */
} ndcl_fft_norm;

/** Set `size` to the size of this struct. A null pointer gives the defaults, which are zeros. */
typedef struct ndcl_fft_options {
    size_t size;
    /**
     * NumPy's `n` and `s`: the transform's length along each of the axes, to which the source is
     * cropped or padded with zeros. A length of -1, or a rank of 0, asks for the default.
     */
    ndcl_shape lengths;
    int32_t norm; /**< An ndcl_fft_norm. */
    /** Nonzero compiles a program for each length, which is faster unless that is a power of two.
     */
    int32_t compiles_for_length;
} ndcl_fft_options;

/**
 * The transform over `axes`, as NumPy's fftn. The result is c64 for f16, f32 and c64, and otherwise
 * c128. It works in place if the destination is the source.
 */
NDCL_API ndcl_status ndcl_fft(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                              ndcl_axes axes, const ndcl_fft_options *options);

/** Its inverse, as ifftn. */
NDCL_API ndcl_status ndcl_ifft(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                               ndcl_axes axes, const ndcl_fft_options *options);

/** For a real source, as rfftn. The last of `axes` keeps only n / 2 + 1 of its n frequencies. */
NDCL_API ndcl_status ndcl_rfft(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                               ndcl_axes axes, const ndcl_fft_options *options);

/**
 * Its inverse, as irfftn, whose result is real. If the last of `axes` has m frequencies, its
 * default length is that of the destination, which must be 2m - 2 or 2m - 1. With ndcl_new it is 2m
 * - 2.
 */
NDCL_API ndcl_status ndcl_irfft(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                                ndcl_axes axes, const ndcl_fft_options *options);

/* ---- Frequencies -------------------------------------------------------------------------- */

/** The frequency of each point of a transform, for samples `spacing` apart. By default f64. */
NDCL_API ndcl_status ndcl_fftfreq(ndcl_stream *stream, ndcl_array destination, int64_t length,
                                  double spacing);

/** The same for ndcl_rfft: length / 2 + 1 frequencies. */
NDCL_API ndcl_status ndcl_rfftfreq(ndcl_stream *stream, ndcl_array destination, int64_t length,
                                   double spacing);

/** Rolls each of `axes` so that the zero frequency is in its middle. */
NDCL_API ndcl_status ndcl_fftshift(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                                   ndcl_axes axes);

/** Its inverse, which differs for odd lengths. */
NDCL_API ndcl_status ndcl_ifftshift(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                                    ndcl_axes axes);

/* ---- Convolution -------------------------------------------------------------------------- */

/** Which outputs are kept along an axis where the inputs have lengths n and m, as in SciPy. */
typedef enum ndcl_convolve_mode {
    NDCL_CONVOLVE_FULL = 0, /**< All n + m - 1. */
    NDCL_CONVOLVE_SAME = 1, /**< The middle n. */
    NDCL_CONVOLVE_VALID = 2 /**< The |n - m| + 1 to which all of the shorter input contributes. */
} ndcl_convolve_mode;

typedef enum ndcl_convolve_method {
    NDCL_CONVOLVE_FASTEST = 0,  /**< Chosen by the shapes. Integers are always summed directly. */
    NDCL_CONVOLVE_DIRECTLY = 1, /**< By the definition, over at most three axes. */
    NDCL_CONVOLVE_BY_FFT = 2
} ndcl_convolve_method;

typedef struct ndcl_convolve_options {
    size_t size;
    int32_t mode;   /**< An ndcl_convolve_mode. */
    int32_t method; /**< An ndcl_convolve_method. */
} ndcl_convolve_options;

/**
 * The convolution of `a` and `b` along `axes`, with zeros past their ends. Their other axes
 * broadcast, and their types promote, as in an elementwise function.
 */
NDCL_API ndcl_status ndcl_convolve(ndcl_stream *stream, ndcl_array destination, ndcl_array a,
                                   ndcl_array b, ndcl_axes axes,
                                   const ndcl_convolve_options *options);

/** The same with `b` flipped along `axes` and conjugated, as SciPy's correlate. */
NDCL_API ndcl_status ndcl_correlate(ndcl_stream *stream, ndcl_array destination, ndcl_array a,
                                    ndcl_array b, ndcl_axes axes,
                                    const ndcl_convolve_options *options);

#ifdef __cplusplus
}
#endif

#endif
