// Agreeing which process writes a file, without locks, which some network file systems lack.
//
// A claim is a file beside the one to be written, which its holder lengthens as a sign of life.
// It only saves work: two processes that both believe they hold it still write sound files.
#pragma once

#include "base/os.h"

typedef struct {
    int silence_ms; // A holder that gives no sign for this long is dead.
    int total_ms;   // One that is alive gets no longer than this.
} patience;

#define USUAL_PATIENCE ((patience){.silence_ms = 3000, .total_ms = 30000})

typedef enum {
    CLAIM_HELD,
    CLAIM_RELEASED,   // Another process held it, and has finished.
    CLAIM_UNAVAILABLE // The holder is too slow, or no claim can be made here.
} claim_state;

typedef struct {
    claim_state state;
    file_path subject;
    int generation; // How many dead holders came before.
    pthread_t heart;
    pthread_mutex_t mutex;
    pthread_cond_t released;
    bool beats;
} claim;

// Takes the claim on `path`, or waits for the process that has it.
void claim_or_wait(const char *path, patience limits, claim *result);

// Does nothing unless the claim is held.
void release_claim(claim *held);
