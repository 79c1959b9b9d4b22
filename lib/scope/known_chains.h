// The chains that a device has fused lately, with their kernels. When a new one finds no room, the
// one that has gone unused the longest is forgotten, and its programs are unloaded.
#pragma once

#include "families/fused/chain.h"
#include "runtime/device.h"

enum { MAX_KNOWN_CHAINS = 256 };

typedef struct {
    const ndcl_kernel *kernel;
    const char *_Atomic refusal; // Why its calls run one by one, if they do.

    ndcl_kernel *own; // It differs from `kernel` if a manifest has defined the same.
    int users;
    uint64_t last_use;
    chain statements;
} known_chain;

typedef struct {
    pthread_mutex_t lock;
    int count, capacity;
    uint64_t uses;
    uint64_t hashes[MAX_KNOWN_CHAINS];
    known_chain *chains[MAX_KNOWN_CHAINS];
} known_chains;

void open_known_chains(known_chains *known);
void close_known_chains(known_chains *known, program_set *programs);

// It is not forgotten until it is returned.
ndcl_status borrow_chain(known_chains *known, program_set *programs, const chain *wanted,
                         known_chain **borrowed);
void return_chain(known_chains *known, known_chain *borrowed);
