// A target's entry points for libFuzzer, which tools/fuzz runs.
#include "fuzz/target.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned chance);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_input((blob){(uint8_t *)data, size});
    return 0;
}

// Now and then a sample takes the input's place, so there is no corpus to keep.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned chance)
{
    enum { RARITY = 256 };
    const blob sample = pick_sample(chance / RARITY);
    if (chance % RARITY || sample.size > room) return LLVMFuzzerMutate(data, size, room);
    memcpy(data, sample.data, sample.size);
    return sample.size;
}
