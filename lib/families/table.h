// Every family. Each has a folder here, and its kernels in a folder of cl/. A family includes only
// those before it, but may name any descriptor.
#pragma once

#include "program/family.h"

#define EACH_FAMILY(DO)                                                                            \
    DO(reverse)                                                                                    \
    DO(turn)                                                                                       \
    DO(copy)                                                                                       \
    DO(reduce)                                                                                     \
    DO(scan)                                                                                       \
    DO(matmul)                                                                                     \
    DO(clblast)                                                                                    \
    DO(map)                                                                                        \
    DO(elementwise)                                                                                \
    DO(map_reduce)                                                                                 \
    DO(average)                                                                                    \
    DO(search)                                                                                     \
    DO(fused)                                                                                      \
    DO(fused_reduce)                                                                               \
    DO(raw)                                                                                        \
    DO(sort)                                                                                       \
    DO(mask)                                                                                       \
    DO(index)                                                                                      \
    DO(select)                                                                                     \
    DO(count)                                                                                      \
    DO(sets)                                                                                       \
    DO(arrange)                                                                                    \
    DO(fft)                                                                                        \
    DO(convolve)

#define DECLARE_FAMILY(name) extern const program_family name##_family;
EACH_FAMILY(DECLARE_FAMILY)
