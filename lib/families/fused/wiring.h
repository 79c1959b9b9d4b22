// Passing values between the statements of a fused program: parts 1 and 2 of text.h.
#pragma once

#include "families/fused/chain.h"

// For statement 3, this declares ndcl_values_3, ndcl_type_3_0 and so on, and ndcl_statement_3.
void write_wiring(FILE *out, signature id);
