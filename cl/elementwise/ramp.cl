// Value i of an evenly spaced range. NumPy computes it in f64, with two roundings.
//
// Takes from C:
//   T           the type that is computed in
//   T_BITS      its width in bits
//   T_IS_FLOAT  1 if it is a real floating type
#pragma OPENCL FP_CONTRACT OFF

// The rests are what rounding took from an f32 start and step. They win back most of f64's answer.
// In f64 they are zero, unless the step underflowed: then they are the span and the count of steps.
INLINE T ramp(long i, T start, T step, T start_rest, T step_rest)
{
#if !T_IS_FLOAT
    return (ulong)i * step + start;
#elif T_BITS == 64
    if (step_rest != 0) return (T)i / step_rest * start_rest + start;
    return (T)i * step + start;
#else
    // Each rounding's error is kept, and all are added back before the last one.
    const T count = (T)i, offset = count * step, sum = start + offset;
    if (!isfinite(sum)) return fma(count, step, start);
    const T offset_taken = sum - start;
    const T sum_error = (start - (sum - offset_taken)) + (offset - offset_taken);
    const T offset_error = fma(count, step, -offset) + (T)(i - (long)count) * step;
    return sum + (sum_error + offset_error + fma(count, step_rest, start_rest));
#endif
}
