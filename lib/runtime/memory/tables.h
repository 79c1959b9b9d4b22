// Small constant tables that kernels read, such as a transform's roots. A device keeps the latest.
#pragma once

#include "runtime/memory/pool.h"

enum { KEPT_TABLES = 64 };

// The context's lock guards it.
typedef struct {
    uint64_t uses;
    struct {
        uint64_t key, last_use;
        buffer *memory;
    } kept[KEPT_TABLES];
} table_cache;

typedef struct {
    uint64_t key; // It stands for the contents.
    int64_t bytes;
    void (*fill)(void *contents, const void *context);
    const void *context;
} table_recipe;

// The caller gets a reference. The table is ready for any queue, and no kernel may write to it.
ndcl_status find_table(table_cache *tables, buffer_pool *pool, const table_recipe *recipe,
                       buffer **table);

void drop_tables(table_cache *tables);
