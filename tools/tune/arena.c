#include "tune/arena.h"

#include "cli/files/host.h"
#include <ndcl_math.h>
#include <ndcl_opencl.h>
#include <ndcl_scope.h>

// A result may be this many times as large as its source, as the indices of f32 keys are.
enum { MOST_GROWTH = 2 };

// Far more than a cache holds, and with room for results and temporaries beside it.
static int64_t count_bytes(const ndcl_device_info *info)
{
    const int64_t wanted = info->kind == NDCL_DEVICE_CPU ? 128 * MIB : 512 * MIB;
    return lesser(wanted,
                  lesser((int64_t)info->memory / 12, (int64_t)info->max_allocation / MOST_GROWTH));
}

static ndcl_status draw_data(ndcl_stream *stream, ndcl_array data, bool is_small)
{
    enum { PIECE = 1 << 23 };
    const int64_t bound = is_small ? 3 : data.type == NDCL_F16 ? 30000 : 1 << 30;
    ndcl_generator generator = {.seed = 1};
    ndcl_status status = NDCL_OK;
    for (int64_t first = 0; first < ndcl_count(data) && !status; first += PIECE) {
        const ndcl_array piece = ndcl_slice(data, 0, first, first + PIECE, 1);
        ndcl_array drawn = {0};
        status = ndcl_integers(stream, ndcl_new_as(&drawn, NDCL_I32), ndcl_shape_of(piece),
                               &generator, ndcl_integer(-bound), ndcl_integer(bound + 1));
        if (!status) status = ndcl_copy(stream, piece, drawn);
        ndcl_release(&drawn);
    }
    return status;
}

static exit_status make_expected(const arena *place, int index, ndcl_array *expected)
{
    ndcl_stream *stream = ndcl_default_stream(place->judge);
    const probe *p = &place->probes[index];
    const ndcl_array source = place->source[index];
    if (!place->family->is_in_place) return checked(p->call(stream, ndcl_new(expected), source, p));
    TRY(checked(ndcl_copy(stream, ndcl_new(expected), source)));
    return checked(p->call(stream, *expected, source, p));
}

static exit_status borrow(ndcl_device *device, ndcl_array *array, ndcl_array memory,
                          ndcl_array like)
{
    cl_mem buffer;
    TRY(checked(ndcl_get_cl_buffer(memory, &buffer, NULL)));
    return checked(ndcl_adopt_buffer(ndcl_default_stream(device), array, buffer, 0,
                                     (ndcl_type)like.type, ndcl_shape_of(like), NULL));
}

// Sums and indices of narrow elements are wider than those, so such a probe takes less data.
static exit_status add_probe(arena *place, const probe *model, bool on_cpu)
{
    const int index = place->count++;
    for (int64_t count = ndcl_count(place->data);; count /= 2) {
        place->probes[index] = *model;
        place->source[index] = source_for(place->family, &place->probes[index],
                                          ndcl_slice(place->data, 0, 0, count, 1), on_cpu);
        ndcl_array expected = {0};
        exit_status status = make_expected(place, index, &expected);
        const bool fits = status || bytes_of(expected) <= bytes_of(place->room);
        if (!status && fits)
            status = borrow(place->judge, &place->result[index], place->room, expected);
        ndcl_release(&expected);
        if (fits) return status;
    }
}

exit_status open_arena(arena *place, const probed_family *family, ndcl_type type)
{
    *place = (arena){place->judge, place->entry, place->reloads, .family = family};
    ndcl_stream *stream = ndcl_default_stream(place->judge);
    ndcl_device_info info = {.size = sizeof info};
    TRY(checked(ndcl_get_device_info(place->judge, &info)));
    const int64_t bytes = count_bytes(&info), count = bytes / (int64_t)ndcl_type_size(type);
    TRY(checked(ndcl_allocate(stream, &place->data, type, NDCL_SHAPE(count))));
    TRY(checked(ndcl_allocate(stream, &place->room, NDCL_U8, NDCL_SHAPE(MOST_GROWTH * bytes))));
    TRY(checked(draw_data(stream, place->data, family->adds)));
    for (const probe *model = family->probes; model->name; model++)
        TRY(add_probe(place, model, info.kind == NDCL_DEVICE_CPU));
    return checked(ndcl_wait(stream));
}

void close_arena(arena *place)
{
    for (int i = 0; i < place->count; i++)
        ndcl_release(&place->result[i]);
    ndcl_release(&place->data);
    ndcl_release(&place->room);
    ndcl_trim_memory(place->judge, 0);
}

// ---- Checking -----------------------------------------------------------------------------------

// The calls are made in a scope that only owns their arrays, since fusing them would not repay a
// compile. The tolerance allows for two roundings of an f16.
static exit_status compare(ndcl_stream *stream, ndcl_array found, ndcl_array expected, bool rounds,
                           bool *differs)
{
    ndcl_stream *s;
    TRY(checked(ndcl_begin_scope(stream, &s,
                                 &(ndcl_scope_options){sizeof(ndcl_scope_options), .unfused = 1})));
    ndcl_array wrong;
    if (rounds) {
        const ndcl_array error =
            ndcl_applied(s, NDCL_ABSOLUTE, NDCL_ARGS(ndcl_subtract(s, found, expected)));
        const ndcl_array size = ndcl_applied(s, NDCL_ABSOLUTE, NDCL_ARGS(expected));
        const ndcl_array bound = ndcl_multiply(
            s, ndcl_reduced(s, NDCL_MAX, size, NDCL_ALL_AXES, NULL), ndcl_real(0.002));
        const ndcl_array worst = ndcl_reduced(s, NDCL_MAX, error, NDCL_ALL_AXES, NULL);
        wrong =
            ndcl_applied(s, NDCL_NOT_EQUAL,
                         NDCL_ARGS(ndcl_applied(s, NDCL_MAXIMUM, NDCL_ARGS(worst, bound)), bound));
    } else {
        wrong = ndcl_applied(s, NDCL_NOT_EQUAL, NDCL_ARGS(found, expected));
    }
    ndcl_download(s, ndcl_host(differs, NDCL_BOOL, NDCL_RANK_0),
                  ndcl_reduced(s, NDCL_ANY, wrong, NDCL_ALL_AXES, NULL));
    return checked(ndcl_end_scope(s, 0, NULL));
}

static exit_status check_probe(const arena *place, const contestant *player, int index)
{
    ndcl_stream *stream = ndcl_default_stream(place->judge);
    const ndcl_array result = place->result[index];
    TRY(checked(place->family->is_in_place ? ndcl_copy(stream, result, place->source[index])
                                           : ndcl_fill(stream, result, ndcl_integer(1))));
    TRY(checked(ndcl_wait(stream)));
    TRY(checked(run_probe(place, player, index)));
    TRY(checked(ndcl_wait(ndcl_default_stream(player->device))));

    const probe *p = &place->probes[index];
    ndcl_array expected = {0};
    bool differs = false;
    exit_status status = make_expected(place, index, &expected);
    if (!status) status = compare(stream, result, expected, p->rounds, &differs);
    ndcl_release(&expected);
    if (differs) return FAIL(FAILED, "%s.%s gave a wrong result", place->family->name, p->name);
    return status;
}

static exit_status open_checked(const arena *place, const char *sizes, contestant *player)
{
    *player = (contestant){0};
    ndcl_open_options options = place->entry;
    options.sizes = sizes;
    cl_context context;
    cl_device_id id;
    TRY(checked(ndcl_get_cl_context(place->judge, &context, &id)));
    TRY(checked(ndcl_adopt_context(&options, &player->device, context, id)));
    for (int i = 0; i < place->count; i++) {
        TRY(borrow(player->device, &player->source[i], place->data, place->source[i]));
        TRY(borrow(player->device, &player->result[i], place->room, place->result[i]));
        TRY(check_probe(place, player, i));
    }
    return SUCCEEDED;
}

exit_status enter(const arena *place, const char *sizes, contestant *player)
{
    TRY(open_checked(place, sizes, player));
    if (!place->reloads) return SUCCEEDED;
    withdraw(player);
    return open_checked(place, sizes, player);
}

void withdraw(contestant *player)
{
    ndcl_close(player->device); // That releases its arrays.
    *player = (contestant){0};
}

ndcl_status run_probe(const arena *place, const contestant *player, int index)
{
    const probe *p = &place->probes[index];
    return p->call(ndcl_default_stream(player->device), player->result[index],
                   player->source[index], p);
}
