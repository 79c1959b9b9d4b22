#include "support/devices/paper.h"

#include "view/array.h"

ndcl_array paper_array(ndcl_type type, ndcl_shape shape)
{
    return row_major(NDCL_KIND_DEVICE, (int)type, shape);
}

ndcl_array paper_like(ndcl_array view)
{
    return paper_array((ndcl_type)view.type, ndcl_shape_of(view));
}

#define GPU(group, wave, units, local_kib, cache_mib)                                              \
    {                                                                                              \
        SHAPE_GPU, .group_size = (group), .wave_size = (wave), .compute_units = (units),           \
                   .local_bytes = (local_kib) << 10, .cache_bytes = (cache_mib) << 20              \
    }

const paper_device paper_gpus[] = {
    {"NVIDIA-like", GPU(256, 32, 132, 48, 50)},
    {"AMD-like", GPU(256, 64, 104, 64, 8)},
    {"Intel-like", GPU(256, 16, 96, 64, 4)},
    {"smallest", GPU(64, 8, 2, 32, 1)},
};

const paper_device paper_cpu = {"CPU",
                                {SHAPE_CPU, .group_size = 256, .wave_size = 1, .compute_units = 16,
                                 .local_bytes = 512 << 10, .cache_bytes = 32 << 20}};
