// A stand-in for libcuda, whose linker gives whatever the test has put here.
#pragma once

#include <stddef.h>

typedef struct {
    unsigned char uuid[16]; // Of the second of its two devices.
    void *cubin;
    size_t cubin_size;
    int failing_call; // The call with this number fails, counting from 1.
    int calls;
    char linked[256];                      // The start of the last text.
    int contexts, modules, links, current; // How many are alive, and pushed.
    int contexts_made, cubins_made;
} fake_cuda_state;
