// The name of a program: what it does and to which types, never to which shape.
#ifndef NDCL_SOURCE_SIGNATURE_H
#define NDCL_SOURCE_SIGNATURE_H

#include <ndcl_kernel.h>

typedef enum {
    FAMILY_COPY,
    FAMILY_CAST,
    FAMILY_REVERSE,
    FAMILY_TURN,
    FAMILY_REDUCE,
    FAMILY_SCAN,
    FAMILY_MAP,
    FAMILY_MAP_REDUCE,
    FAMILY_SEARCH,
    FAMILY_RAW,
    FAMILY_MATMUL,
} program_family;

// The operations of FAMILY_MATMUL. All but the first are programs of CLBlast's.
typedef enum { OWN_KERNELS, BLAS_GEMM, BLAS_GEMV, BLAS_DOT, BLAS_ROUTINES } blas_routine;

enum { MAX_GENERICS = 4 };

// Unused fields are zero and there is no padding, so signatures compare and hash as bytes.
typedef struct {
    uint8_t family;
    uint8_t operation; // An operator or a blas_routine, for a family that has one.
    uint8_t width;     // Bytes per element, for a family that only moves them.
    uint8_t type;      // The input's ndcl_type, for the others.
    uint8_t target;    // The ndcl_type that a cast gives.
    bool wide;         // Indices have 64 bits. CPU-shaped kernels always do, and leave this clear.
    uint8_t padding[6];
    uint8_t bound[MAX_GENERICS]; // The generic types of
    const ndcl_kernel *kernel;   // a kernel that is made from a declaration.
} signature;

typedef struct {
    char text[80];
} signature_name;

// Such as "copy.w4", "cast.f32.i16", "reduce.sum.f32.wide" or "map.mix.0123456789abcdef.f32".
signature_name name_signature(signature id);

// What all the kernel's signatures begin with.
signature_name name_kernel(const ndcl_kernel *kernel);

// The family that a signature's name begins with, if users define kernels of it.
bool parse_kernel_family(const char *name, program_family *family);

// The program that copies elements of type `from` into elements of type `to`.
signature copy_signature(int from, int to);
signature reverse_signature(int type);
signature turn_signature(int type);
signature reduce_signature(int operation, int type);
signature scan_signature(ndcl_reduction reduction, int type);
signature matmul_signature(blas_routine routine, int type);

// "matmul", "gemm", "gemv" or "dot".
const char *routine_name(int routine);

// Its text is CLBlast's, and it is never wide.
static inline bool is_blas_program(signature id)
{
    return id.family == FAMILY_MATMUL && id.operation != OWN_KERNELS;
}

// Bytes in an element of the program's input, or of the widest that is mapped.
int input_width(signature id);

#endif
