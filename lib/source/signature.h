// The name of a program: what it does and to which types, never to which shape.
#ifndef NDCL_SOURCE_SIGNATURE_H
#define NDCL_SOURCE_SIGNATURE_H

#include <ndcl.h>

typedef enum {
    FAMILY_COPY,
    FAMILY_CAST,
    FAMILY_REVERSE,
    FAMILY_TURN,
    FAMILY_REDUCE,
    FAMILY_SCAN
} program_family;

// Unused fields are zero and there is no padding, so signatures compare and hash as bytes.
typedef struct {
    uint8_t family;
    uint8_t operation; // The ndcl_reduction of a family that has one.
    uint8_t width;     // Bytes per element, for a family that only moves them.
    uint8_t type;      // The input's ndcl_type, for the others.
    uint8_t target;    // The ndcl_type that a cast gives.
    bool wide;         // Indices have 64 bits. CPU-shaped kernels always do, and leave this clear.
} signature;

typedef struct {
    char text[64];
} signature_name;

// Such as "copy.w4", "cast.f32.i16" or "reduce.sum.f32.wide".
signature_name name_signature(signature id);

// The program that copies elements of type `from` into elements of type `to`.
signature copy_signature(int from, int to);
signature reverse_signature(int type);
signature turn_signature(int type);
signature reduce_signature(int operation, int type);
signature scan_signature(ndcl_reduction reduction, int type);

// Bytes in an element of the program's input.
int input_width(signature id);

#endif
