#include "scope/known_chains.h"

#include "declared/parsing/registry.h"
#include "families/fused/listing.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

void open_known_chains(known_chains *known)
{
    pthread_mutex_init(&known->lock, NULL);
    known->count = 0;
    known->capacity = MAX_KNOWN_CHAINS;
    known->uses = 0;
}

static void forget_chain(known_chain *unused, program_set *programs)
{
    for (int wide = 0; unused->own && wide <= 1; wide++) {
        signature id = kernel_signature(unused->own, NULL);
        id.wide = wide;
        forget_program(programs, id);
    }
    if (unused->own) destroy_kernel(unused->own);
    free(unused);
}

void close_known_chains(known_chains *known, program_set *programs)
{
    for (int i = 0; i < known->count; i++)
        forget_chain(known->chains[i], programs);
    pthread_mutex_destroy(&known->lock);
}

static size_t bytes_of(const chain *all)
{
    return offsetof(chain, statements) + (size_t)all->statement_count * sizeof(statement);
}

static ndcl_status learn_chain(program_set *programs, const chain *wanted, known_chain **learnt)
{
    known_chain *fresh = calloc(1, sizeof *fresh);
    if (!fresh) return OUT_OF_HOST_MEMORY();
    memcpy(&fresh->statements, wanted, bytes_of(wanted));

    const saved_message earlier = save_message();
    const ndcl_status status = create_fused_kernel(&fresh->statements, &fresh->own);
    if (status == NDCL_ERROR_HOST_MEMORY) {
        free(fresh);
        return status;
    }
    restore_message(&earlier);
    if (status) {
        fresh->refusal = "no kernel can be declared with its inputs";
    } else {
        // That one's program may have been prepared.
        const ndcl_kernel *twin = find_twin(fresh->own);
        fresh->kernel = twin && twin->chain ? twin : fresh->own;
    }
    // With these a manifest serves even a release that cuts its chains elsewhere.
    for (int number = 1; number <= wanted->statement_count; number++)
        foresee_program(programs, statement_at(wanted, number)->program);
    *learnt = fresh;
    return NDCL_OK;
}

// Returns where a new chain may go, or -1 if all are in use.
static int find_room(known_chains *known)
{
    if (known->count < known->capacity) return known->count;
    int oldest = -1;
    for (int i = 0; i < known->count; i++) {
        if (!known->chains[i]->users &&
            (oldest < 0 || known->chains[i]->last_use < known->chains[oldest]->last_use))
            oldest = i;
    }
    return oldest;
}

static ndcl_status find_or_learn(known_chains *known, program_set *programs, const chain *wanted,
                                 known_chain **found)
{
    const uint64_t hash = XXH3_64bits(wanted, bytes_of(wanted));
    for (int i = 0; i < known->count; i++) {
        *found = known->chains[i];
        if (known->hashes[i] == hash &&
            memcmp(&(*found)->statements, wanted, bytes_of(wanted)) == 0)
            return NDCL_OK;
    }
    const int place = find_room(known);
    if (place < 0)
        return FAIL(NDCL_ERROR_UNSUPPORTED, "over %d fused programs are being launched at once",
                    known->capacity);
    TRY(learn_chain(programs, wanted, found));
    if (place < known->count)
        forget_chain(known->chains[place], programs);
    else
        known->count++;
    known->hashes[place] = hash;
    known->chains[place] = *found;
    return NDCL_OK;
}

ndcl_status borrow_chain(known_chains *known, program_set *programs, const chain *wanted,
                         known_chain **borrowed)
{
    pthread_mutex_lock(&known->lock);
    const ndcl_status status = find_or_learn(known, programs, wanted, borrowed);
    if (!status) {
        (*borrowed)->users++;
        (*borrowed)->last_use = ++known->uses;
    }
    pthread_mutex_unlock(&known->lock);
    return status;
}

void return_chain(known_chains *known, known_chain *borrowed)
{
    pthread_mutex_lock(&known->lock);
    borrowed->users--;
    pthread_mutex_unlock(&known->lock);
}
