#include "families/copy/family.h"

#include "families/copy/tuning.h"
#include "program/files.h"

static void write_types(FILE *out, signature id)
{
    if (id.width) {
        write_move_types(out, id);
        return;
    }
    write_typedef(out, "source_t", id.type);
    write_typedef(out, "target_t", id.target);
    write_conversion(out, "convert", id.type, id.target);
}

static const family_files files = {
    .buffers = 2,
    .parameters = "copy/parameters.h",
    .parameter_bytes = sizeof(flat_parameters),
    .write_types = write_types,
    .write_settings = define_pack_bytes,
    .on[SHAPE_GPU] =
        {
            "common/vector_gpu.cl copy/box_gpu.cl",
            {
                [COPY_ROWS] = {"copy_rows", .files = "copy/rows_gpu.cl"},
                [COPY_TILED] = {"copy_tiled_elements", "copy/tiled_gpu.cl",
                                sizeof(tiled_parameters)},
                [COPY_TILED_PACKS] = {"copy_tiled_packs", "copy/tiled_gpu.cl",
                                      sizeof(tiled_parameters)},
                [COPY_PACKED] = {"copy_packed_elements", "copy/packed_gpu.cl",
                                 sizeof(packed_parameters)},
                [COPY_PACKED_PACKS] = {"copy_packed_packs", "copy/packed_gpu.cl",
                                       sizeof(packed_parameters)},
                [COPY_CHANNELS] = {"copy_channels", "copy/channels_gpu.cl",
                                   sizeof(channel_parameters)},
                [COPY_RAGGED] = {"copy_ragged_tiles", "copy/ragged_gpu.cl",
                                 sizeof(ragged_parameters)},
                [COPY_GENERAL] = {"copy_general", .files = "copy/general_gpu.cl"},
            },
        },
    .on[SHAPE_CPU] =
        {
            "common/cpu.cl common/run_cpu.cl common/square_cpu.cl copy/traffic_cpu.cl "
            "copy/gather_cpu.cl",
            {
                [COPY_ROWS] = {"copy_rows", .files = "copy/rows_cpu.cl"},
                [COPY_STAGED] = {"copy_staged", "copy/staged_cpu.cl", sizeof(staged_parameters)},
                [COPY_STRIPS] = {"copy_strips", "copy/strips_cpu.cl", sizeof(strip_parameters)},
            },
        },
};

static void list_rows(void)
{
    for (int to = FIRST_TYPE; to <= LAST_TYPE; to++) {
        for (int from = FIRST_TYPE; from <= LAST_TYPE; from++) {
            const char *word = from == to ? "copy" : "cast";
            add_row(word, word, from, copy_signature(from, to));
        }
    }
}

static signature_name spell(signature id)
{
    if (id.width) return spell_by_width(id);
    signature_name name = {"cast"};
    append_word(&name, describe_type(id.type)->name);
    append_word(&name, describe_type(id.target)->name);
    return name;
}

static void list_needs(signature id, signature_list *needed)
{
    if (id.width) {
        // A copy onto a rearranged view of itself is done in place.
        need(needed, (signature){&reverse_family, .width = id.width});
        need(needed, (signature){&turn_family, .width = id.width});
    } else {
        need_copies(needed, id.type);
        need_copies(needed, id.target);
    }
}

const program_family copy_family = {
    .name = "copy",
    .list_rows = list_rows,
    .spell = spell,
    .list_needed = list_needs,
    .needs_fp64 = names_fp64,
    .size_kernel = size_copy,
    .tuning = &copy_tuning,
    FROM_FILES(&files),
};
