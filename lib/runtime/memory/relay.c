#include "runtime/memory/relay.h"

#include "base/integers.h"
#include "base/os.h"
#include "base/status.h"

#include <stdlib.h>

static ndcl_status move_piece(relay_end end, direction way, void *host, int64_t start,
                              int64_t bytes)
{
    return move_bytes(end.gear, end.queue,
                      &(transfer){way, .waits = true, host, end.memory, end.offset + start, bytes});
}

static ndcl_status relay_from_mapping(relay_end to, relay_end from, int64_t bytes)
{
    cl_int code;
    cl_command_queue queue = from.queue->id;
    void *mapped = clEnqueueMapBuffer(queue, from.memory->memory, CL_TRUE, CL_MAP_READ,
                                      (size_t)from.offset, (size_t)bytes, 0, NULL, NULL, &code);
    TRY(check_cl("map the source", code));

    const ndcl_status status = move_piece(to, UPLOAD, mapped, 0, bytes);
    code = clEnqueueUnmapMemObject(queue, from.memory->memory, mapped, 0, NULL, NULL);
    if (!code) code = finish_queue(from.queue->context, queue);
    return status ? status : check_cl("unmap the source", code);
}

static ndcl_status relay_in_pieces(relay_end to, relay_end from, int64_t bytes)
{
    const size_t room = (size_t)smaller(bytes, RELAY_PIECE_BYTES);
    void *piece = !os_has_huge_pages || room < HUGE_PAGE_BYTES
                      ? os_allocate_aligned(sizeof(void *), room)
                      : os_allocate_huge_pages(room);
    if (!piece) return OUT_OF_HOST_MEMORY();

    ndcl_status status = NDCL_OK;
    for (int64_t start = 0; start < bytes && !status; start += RELAY_PIECE_BYTES) {
        const int64_t size = smaller(bytes - start, RELAY_PIECE_BYTES);
        status = move_piece(from, DOWNLOAD, piece, start, size);
        if (!status) status = move_piece(to, UPLOAD, piece, start, size);
    }
    os_free_aligned(piece);
    return status;
}

ndcl_status relay_bytes(relay_end to, relay_end from, int64_t bytes)
{
    if (maps_in_place(from.queue->context)) return relay_from_mapping(to, from, bytes);
    return relay_in_pieces(to, from, bytes);
}
