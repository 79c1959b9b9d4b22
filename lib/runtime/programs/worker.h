// A thread that works through a queue of signatures. It starts with the first one.
#pragma once

#include "program/signature.h"

typedef struct {
    ndcl_status (*run)(void *owner, signature id);
    void (*rest)(void *owner); // Frees what `run` keeps between signatures. May be null.
    void *owner;
    double delay_ms;  // Work begins this long after the latest signature, unless it is awaited.
    bool must_finish; // Closing, or the process's exit, works off the queue instead of dropping it.
} worker_job;

typedef struct worker worker;

ndcl_status open_worker(const worker_job *job, worker **self);

// Ignores null.
void close_worker(worker *self);

ndcl_status queue_work(worker *self, signature id);

// Waits for the queue to empty. Reports the first failure since the last wait.
ndcl_status await_worker(worker *self);
