#include "families/count/largest.h"

#include "families/count/family.h"
#include "families/reduce/reduce.h"
#include "transfer/transfer.h"

// Taken as unsigned, a negative value is the largest, so one reduction looks for both.
ndcl_status find_largest_or_negative(op_call *call, operand source, scalar_value *largest)
{
    const int type = source.view.type;
    source.view.type = unsigned_type(type);
    operand found;
    TRY(take_temporary(call, source.view.type, NDCL_RANK_0, &found));
    const reduce_request request = {NDCL_MAX, &found.view, &source.view,
                                    .axes = every_axis(source.view.rank)};
    TRY(launch_passes(call, &request, (buffer_list){{found.memory, source.memory}}));

    uint64_t bits = 0;
    const ndcl_array host = ndcl_host(&bits, (ndcl_type)source.view.type, NDCL_RANK_0);
    TRY(download_operand(call, &host, &found));
    const ndcl_array scalar = ndcl_scalar((ndcl_type)type, &bits);
    *largest = read_scalar(&scalar);
    return NDCL_OK;
}
