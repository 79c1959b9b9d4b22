// Copying from one stream's device to another's.
#include "families/copy/copy.h"
#include "layout/transfer.h"
#include "runtime/memory/relay.h"
#include "runtime/memory/transfer.h"
#include "runtime/streams/event.h"

// Each side has a call of its own, which holds that device's buffers.
typedef struct {
    op_call call;
    operand array;
} side;

// Finds the plan's parcel in the side's array, or else makes scratch space for it.
static ndcl_status place_parcel(side *end, const transfer_plan *plan, bool may_be_in_place,
                                operand *parcel, relay_end *place)
{
    *parcel = (operand){plan->parcel, end->array.memory};
    *place = (relay_end){&end->call.stream->device->transfers, .queue = &end->call.stream->queue};
    if (!may_be_in_place || !transfers_directly(parcel->memory) ||
        !matches_parcel(plan, &end->array.view, &place->offset)) {
        place->offset = 0;
        TRY(take_scratch(&end->call, plan->bytes, &parcel->memory));
    }
    place->memory = parcel->memory;
    return NDCL_OK;
}

// One parcel crosses, in the order of the source's memory. The source's device closes any gaps in
// it, and the destination's does all other rearranging and converting.
static ndcl_status copy_across(side *to, side *from)
{
    transfer_plan plan;
    plan_transfer(&plan, &from->array.view);

    operand sent, received;
    relay_end start, finish;
    // Two devices that adopted one context may hold the same buffer.
    const bool are_apart = !operands_overlap(&to->array, &from->array);
    TRY(place_parcel(from, &plan, true, &sent, &start));
    TRY(place_parcel(to, &plan, are_apart, &received, &finish));

    if (sent.memory != from->array.memory) {
        // A broadcast element crosses once.
        const operand packed = without_repeats(sent), source = without_repeats(from->array);
        TRY(copy_operand(&from->call, &packed, &source));
    }
    TRY(run_steps(&from->call));
    TRY(relay_bytes(finish, start, plan.bytes));
    if (received.memory == to->array.memory) return NDCL_OK;
    return copy_operand(&to->call, &to->array, &received);
}

static ndcl_status copy_within(side *to, side *from)
{
    TRY(use_buffer(from->array.memory, &to->call.stream->queue));
    TRY(follow_stream(to->call.stream, from->call.stream));
    TRY(copy_operand(&to->call, &to->array, &from->array));
    TRY(run_steps(&to->call));
    return follow_stream(from->call.stream, to->call.stream);
}

static ndcl_status copy_between(side *to, const ndcl_array *destination, side *from,
                                const ndcl_array *source)
{
    TRY(catch_up(from->call.stream, FOR_EVENT));
    TRY(catch_up(to->call.stream, FOR_EVENT));
    TRY(take_input(&from->call, "source", source, &from->array));
    TRY(take_assigned(&to->call, destination, &from->array.view, true, &to->array));

    device_state *sender = from->call.stream->device, *receiver = to->call.stream->device;
    if (sender == receiver) return copy_within(to, from);
    foresee_program(sender->programs, copy_signature(source->type, source->type));
    foresee_program(receiver->programs, copy_signature(source->type, to->array.view.type));
    return element_count(&from->array.view) ? copy_across(to, from) : NDCL_OK;
}

ndcl_status ndcl_copy_between(ndcl_stream *stream, ndcl_array destination,
                              ndcl_stream *source_stream, ndcl_array source)
{
    side to, from;
    ndcl_status status = begin_call(&to.call, stream);
    if (status) return end_call(&to.call, __func__, status);

    status = blame("source_stream", begin_call(&from.call, source_stream));
    if (!status) status = copy_between(&to, &destination, &from, &source);
    from.call.steps.used = 0; // Any that are left belong to a copy that failed.
    end_call(&from.call, __func__, NDCL_OK);
    return end_call(&to.call, __func__, status);
}
