#include "support/families/moves.h"

#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

void check_random_moves(int cases, void (*check)(ndcl_stream *stream, ndcl_type type))
{
    static const struct {
        ndcl_type types[4];
        int variants;
    } widths[] = {
        {{NDCL_U8, NDCL_I8, NDCL_BOOL, NDCL_U8}, ON_ALL},
        {{NDCL_U16, NDCL_I16, NDCL_F16, NDCL_U16}, ON_BOTH},
        {{NDCL_U32, NDCL_I32, NDCL_F32, NDCL_F32}, ON_ALL | IN_SAMPLE},
        {{NDCL_U64, NDCL_I64, NDCL_F64, NDCL_C64}, ON_BOTH},
        {{NDCL_C128, NDCL_C128, NDCL_C128, NDCL_C128}, ON_BOTH},
    };
    for (EACH_VARIANT(variant)) {
        for (int i = 0; i < case_count(cases); i++) {
            const int width = i % LENGTH_OF(widths),
                      turn = i / LENGTH_OF(widths) % LENGTH_OF(widths->types);
            if (!is_tested(variant, widths[width].variants)) continue;
            begin_case((int)variant * cases + i);
            check(variant_stream(variant), widths[width].types[turn]);
        }
    }
}
