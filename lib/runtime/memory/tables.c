#include "runtime/memory/tables.h"

#include "base/status.h"

#include <stdlib.h>

static buffer *find_kept(table_cache *tables, device_context *context, uint64_t key)
{
    buffer *found = NULL;
    pthread_mutex_lock(&context->lock);
    for (int i = 0; i < KEPT_TABLES && !found; i++) {
        if (!tables->kept[i].memory || tables->kept[i].key != key) continue;
        found = tables->kept[i].memory;
        tables->kept[i].last_use = ++tables->uses;
        retain_buffer(found);
    }
    pthread_mutex_unlock(&context->lock);
    return found;
}

// The driver keeps the memory of the table that makes way, for as long as queued work reads it.
static void keep(table_cache *tables, device_context *context, uint64_t key, buffer *table)
{
    retain_buffer(table);
    pthread_mutex_lock(&context->lock);
    int oldest = 0;
    for (int i = 1; i < KEPT_TABLES; i++) {
        if (tables->kept[i].last_use < tables->kept[oldest].last_use) oldest = i;
    }
    buffer *dropped = tables->kept[oldest].memory;
    tables->kept[oldest].key = key;
    tables->kept[oldest].last_use = ++tables->uses;
    tables->kept[oldest].memory = table;
    pthread_mutex_unlock(&context->lock);
    if (dropped) release_buffer(dropped);
}

// It is no buffer of the pool, whose contents would have to arrive through some queue.
static ndcl_status make_table(buffer_pool *pool, const table_recipe *recipe, buffer **table)
{
    void *contents = malloc((size_t)recipe->bytes);
    buffer *made = malloc(sizeof *made);
    cl_int code = CL_OUT_OF_HOST_MEMORY;
    if (contents && made) {
        recipe->fill(contents, recipe->context);
        *made =
            (buffer){.pool = pool, .bytes = recipe->bytes, .references = 1, .is_read_only = true};
        made->memory = clCreateBuffer(pool->context->id, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                      (size_t)recipe->bytes, contents, &code);
    }
    free(contents);
    if (code) {
        free(made);
        return driver_failure("make a table", code);
    }
    *table = made;
    return NDCL_OK;
}

ndcl_status find_table(table_cache *tables, buffer_pool *pool, const table_recipe *recipe,
                       buffer **table)
{
    *table = find_kept(tables, pool->context, recipe->key);
    if (*table) return NDCL_OK;
    TRY(make_table(pool, recipe, table));
    keep(tables, pool->context, recipe->key, *table);
    return NDCL_OK;
}

void drop_tables(table_cache *tables)
{
    for (int i = 0; i < KEPT_TABLES; i++) {
        if (tables->kept[i].memory) release_buffer(tables->kept[i].memory);
    }
}
