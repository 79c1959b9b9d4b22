// The calls that the tuner times. A few layouts stand for each family.
#pragma once

#include "cli/command.h"

// In a probe's shape: as long as the data allows.
enum { REST = -1 };

typedef struct probe probe;

struct probe {
    const char *name; // Null ends a table.
    ndcl_status (*call)(ndcl_stream *stream, ndcl_array result, ndcl_array source, const probe *p);
    ndcl_shape shape; // Of the source. A product's is (batch, rows, terms, columns).
    int axis;
    ndcl_reduction reduction;
    bool rounds; // Its result depends a little on the order of its sums.
};

typedef struct {
    const char *name;
    const probe *probes;
    bool adds;        // Its inputs are small whole numbers, whose sums are exact in any order.
    bool is_in_place; // Its calls take only `result`.
    bool multiplies;
    int cpu_divisor; // A CPU takes only this fraction of the data, since it is slow.
} probed_family;

enum { PROBED_FAMILIES = 8, MOST_PROBES = 12 };

extern const probed_family probed_families[PROBED_FAMILIES];

// The part of the flat array `data` that the probe takes. A product's has room for both factors.
ndcl_array source_for(const probed_family *family, probe *fitted, ndcl_array data, bool on_cpu);
