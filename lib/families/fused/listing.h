// A chain as the texts of a declared kernel, which is how manifests hold it:
//
//     declaration: chain(out f32 a0, u32 a1, in f32 a2, f32 a3)
//     body: v1 = map.multiply.f32(a2, a3)
//     body: v2 = map.add.f32(v1, a2)
//     body: a0 = v2
//
// The body names programs and holds none of their text, so it stays true when they change. v1 is
// what statement 1 wrote to its first parameter, and v1_2 what it wrote to its third.
#pragma once

#include "families/fused/chain.h"

typedef struct {
    char text[16];
} value_name;

value_name name_value(chain_value value);

// The kernel points to the chain, and the caller ends it with destroy_kernel.
ndcl_status create_fused_kernel(const chain *all, ndcl_kernel **created);

// Gives a kernel from a manifest its chain, unless it has one. The users' kernels that it names
// must be defined.
ndcl_status link_fused_kernel(const ndcl_kernel *kernel);
