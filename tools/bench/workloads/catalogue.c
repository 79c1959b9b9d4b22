#include "bench/workloads/catalogue.h"

#include <stdlib.h>

#define LENGTH_OF(...) (int)COUNT_OF(((int[]){__VA_ARGS__}))
#define SHAPE(...) .shape = {LENGTH_OF(__VA_ARGS__), {__VA_ARGS__}}
#define ORDER(...) .order = {.count = LENGTH_OF(__VA_ARGS__), .axis = {__VA_ARGS__}}

#define FLAT SHAPE(1 << 28)
#define SQUARE SHAPE(16384, 16384)
#define CUBE SHAPE(512, 512, 512)
#define POWER SHAPE(1000, 32768)
#define FRAMES SHAPE(64, 1080, 1920, 3), .is_batch = true
#define TRIPLES SHAPE(1 << 26, 3)

const workload plain_copy = {"copy", &copy_job, NDCL_F32, FLAT};
const workload empty_launch = {"empty", &empty_job, NDCL_F32, SHAPE(1000)};

static const group each_axis = {"reverse.cube", .worst = "reverse.cube"};

static const workload standard[] = {
    {"reverse.power", &reverse_job, NDCL_F32, POWER, ORDER(1, 0), .axes = AXIS(1)},
    {"reverse.cube.0", &reverse_job, NDCL_F64, CUBE, .axes = AXIS(0), .group = &each_axis},
    {"reverse.cube.1", &reverse_job, NDCL_F64, CUBE, .axes = AXIS(1), .group = &each_axis},
    {"reverse.cube.2", &reverse_job, NDCL_F64, CUBE, .axes = AXIS(2), .group = &each_axis},
    {"reverse.small", &reverse_job, NDCL_F64, SHAPE(100, 100, 100), .axes = AXIS(0)},
    {"reverse.odd", &reverse_job, NDCL_F32, SHAPE(16001, 16001), .axes = AXIS(1)},
    {"reverse.bytes", &reverse_job, NDCL_U8, SHAPE(16001, 32001), .axes = AXIS(1)},

    {"permute.square", &copy_job, NDCL_F32, SQUARE, ORDER(1, 0)},
    {"permute.power", &copy_job, NDCL_F32, POWER, ORDER(1, 0)},
    {"permute.bytes", &copy_job, NDCL_U8, SQUARE, ORDER(1, 0)},
    {"permute.images", &copy_job, NDCL_U8, SHAPE(256, 224, 224, 3), ORDER(0, 3, 1, 2),
     .is_batch = true},
    {"permute.features", &copy_job, NDCL_F32, SHAPE(256, 64, 56, 56), ORDER(0, 2, 3, 1),
     .is_batch = true},
    {"permute.cube", &copy_job, NDCL_F64, CUBE, ORDER(2, 1, 0)},
    {"permute.odd", &copy_job, NDCL_F32, SHAPE(6007, 20011), ORDER(1, 0)},
    {"permute.odd.bytes", &copy_job, NDCL_U8, SHAPE(16001, 32003), ORDER(1, 0)},
    {"permute.odd.shorts", &copy_job, NDCL_U16, SHAPE(9001, 21001), ORDER(1, 0)},
    {"permute.mirror", &copy_job, NDCL_U8, FRAMES, .flips = AXIS(2)},
    {"permute.colours", &copy_job, NDCL_U8, FRAMES, .flips = AXIS(3)},
    {"permute.pixels", &copy_job, NDCL_U8, SHAPE(64, 3, 1080, 1920), ORDER(0, 2, 3, 1),
     .is_batch = true},
    {"permute.rank6", &copy_job, NDCL_F32, SHAPE(24, 24, 24, 24, 24, 24), ORDER(5, 3, 1, 0, 4, 2)},

    {"rot90.images", &rot90_job, NDCL_F32, SHAPE(256, 3, 512, 512), .axes = AXIS(2) | AXIS(3),
     .is_batch = true},
    {"rot90.pixels", &rot90_job, NDCL_U8, FRAMES, .axes = AXIS(1) | AXIS(2)},
    {"rot90.tiny", &rot90_job, NDCL_F32, SHAPE(1 << 22, 3, 4, 4), .axes = AXIS(2) | AXIS(3),
     .is_batch = true},

    {"turn.transpose", &copy_in_place_job, NDCL_F32, SQUARE, ORDER(1, 0)},
    {"turn.square", &rot90_in_place_job, NDCL_F32, SQUARE, .axes = AXIS(0) | AXIS(1)},
    {"turn.odd", &rot90_in_place_job, NDCL_F32, SHAPE(16001, 16001), .axes = AXIS(0) | AXIS(1)},
    {"turn.bytes", &rot90_in_place_job, NDCL_U8, SQUARE, .axes = AXIS(0) | AXIS(1)},
    {"turn.images", &rot90_in_place_job, NDCL_F32, SHAPE(256, 3, 512, 512),
     .axes = AXIS(2) | AXIS(3), .is_batch = true},
    {"turn.pixels", &rot90_in_place_job, NDCL_U8, SHAPE(512, 512, 512, 3),
     .axes = AXIS(1) | AXIS(2), .is_batch = true},
    {"turn.tiny", &rot90_in_place_job, NDCL_F32, SHAPE(1 << 22, 3, 4, 4), .axes = AXIS(2) | AXIS(3),
     .is_batch = true},
    {"turn.rectangle", &rearrange_job, NDCL_F32, SHAPE(6007, 20011), ORDER(1, 0)},
    {"turn.rectangle.power", &rearrange_job, NDCL_F32, POWER, ORDER(1, 0)},
    {"turn.rectangle.thin", &rearrange_job, NDCL_F32, SHAPE(50000017, 3), ORDER(1, 0)},

    {"read", &read_job, NDCL_F32, SQUARE, .axes = AXIS(1)},
    {"sum.all", &sum_job, NDCL_F32, SQUARE, .axes = AXIS(0) | AXIS(1)},
    {"sum.columns", &sum_job, NDCL_F32, SQUARE, .axes = AXIS(0)},
    {"sum.rows", &sum_job, NDCL_F32, SQUARE, .axes = AXIS(1)},
    {"sum.short", &sum_job, NDCL_F32, TRIPLES, .axes = AXIS(1)},
    {"sum.tall", &sum_job, NDCL_F32, TRIPLES, .axes = AXIS(0)},

    {"argmax.rows", &argmax_job, NDCL_F32, SQUARE, .axes = AXIS(1)},
    {"argmax.columns", &argmax_job, NDCL_F32, SQUARE, .axes = AXIS(0)},
    {"var.rows", &var_job, NDCL_F32, SQUARE, .axes = AXIS(1)},
    {"var.columns", &var_job, NDCL_F32, SQUARE, .axes = AXIS(0)},
    {"nanmean.rows", &nanmean_job, NDCL_F32, SQUARE, .axes = AXIS(1)},
    {"nanmean.columns", &nanmean_job, NDCL_F32, SQUARE, .axes = AXIS(0)},
    {"nanvar.rows", &nanvar_job, NDCL_F32, SQUARE, .axes = AXIS(1)},
    {"nanvar.columns", &nanvar_job, NDCL_F32, SQUARE, .axes = AXIS(0)},
    {"average.rows", &average_job, NDCL_F32, SQUARE, .axes = AXIS(1)},
    {"average.columns", &average_job, NDCL_F32, SQUARE, .axes = AXIS(0)},

    // The data lies between -1 and 1. An eighth of it is above 0.75, so each row has a match within
    // its first hundredth. The share still counts the whole array, as if a search had to read it.
    {"find.short", &find_job, NDCL_F32, TRIPLES, .axes = AXIS(1), .threshold = 0.5},
    {"find.columns", &find_job, NDCL_F32, SQUARE, .axes = AXIS(0), .threshold = 2},
    {"find.rows", &find_job, NDCL_F32, SQUARE, .axes = AXIS(1), .threshold = 2},
    {"find.rows.early", &find_job, NDCL_F32, SQUARE, .axes = AXIS(1), .threshold = 0.75},

    {"scan.rows", &cumsum_job, NDCL_F32, SQUARE, .axes = AXIS(1)},
    {"scan.columns", &cumsum_job, NDCL_F32, SQUARE, .axes = AXIS(0)},
    {"scan.flat", &cumsum_job, NDCL_F32, FLAT, .axes = AXIS(0)},
    {"scan.short", &cumsum_job, NDCL_F32, TRIPLES, .axes = AXIS(1)},
    {"scan.tall", &cumsum_job, NDCL_F32, TRIPLES, .axes = AXIS(0)},

    {"map.axpy", &axpy_job, NDCL_F32, FLAT},
    {"map.add", &add_job, NDCL_F32, FLAT},
    {"map.shifted", &add_job, NDCL_F32, SHAPE((1 << 28) - 1024), .offset = 1,
     .destination_offset = 3},
    {"map.mixed", &add_job, NDCL_F32, SQUARE, ORDER(1, 0)},
    {"map.mixed.odd", &add_job, NDCL_F32, SHAPE(16001, 16001), ORDER(1, 0)},
    {"map.planes", &add_job, NDCL_F32, TRIPLES, ORDER(1, 0)},
    {"map.pixels", &add_job, NDCL_F32, SHAPE(3, 1 << 26), ORDER(1, 0)},
    {"map.loop", &mix_job, NDCL_F32, FLAT},
    {"map.small", &fused_job, NDCL_F32, SHAPE(1000)},
    {"map.small.loop", &loop_job, NDCL_F32, SHAPE(1000)},

    {"dot.all", &dot_job, NDCL_F32, FLAT, .axes = AXIS(0)},
    {"dot.rows", &dot_job, NDCL_F32, SQUARE, .axes = AXIS(1)},
    {"dot.columns", &dot_job, NDCL_F32, SQUARE, .axes = AXIS(0)},
    {"dot.short", &dot_job, NDCL_F32, TRIPLES, .axes = AXIS(1)},
    {"search.columns", &search_job, NDCL_F32, SQUARE, .axes = AXIS(0), .threshold = 2},
    {"search.rows", &search_job, NDCL_F32, SQUARE, .axes = AXIS(1), .threshold = 2},
    {"search.rows.early", &search_job, NDCL_F32, SQUARE, .axes = AXIS(1), .threshold = 0.75},

    {"transfer.up", &upload_job, NDCL_F32, FLAT},
    {"transfer.down", &download_job, NDCL_F32, FLAT},
};

exit_status add_workload(workload_list *list, const workload *work)
{
    workload *items = realloc(list->items, ((size_t)list->count + 1) * sizeof *items);
    if (!items) return FAIL(FAILED, "out of memory for the list of workloads");
    list->items = items;
    list->items[list->count++] = *work;
    return SUCCEEDED;
}

exit_status add_standard_workloads(workload_list *list)
{
    for (size_t i = 0; i < COUNT_OF(standard); i++)
        TRY(add_workload(list, &standard[i]));
    return SUCCEEDED;
}
