// Runs a fuzz target as an ordinary test, on seeded mutations of its samples.
#include "base/integers.h"
#include "fuzz/target.h"
#include "support/dice.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <string.h>

enum { ROOM = 4096 };

typedef struct {
    char bytes[ROOM];
    int64_t size;
} draft;

// Replaces `removed` bytes, from `start` on.
static void splice(draft *input, int64_t start, int64_t removed, const char *added, int64_t count)
{
    if (input->size - removed + count > ROOM) return;
    char *place = input->bytes + start;
    memmove(place + count, place + removed, (size_t)(input->size - start - removed));
    memcpy(place, added, (size_t)count);
    input->size += count - removed;
}

static void mutate(draft *input)
{
    static const char *const numbers[] = {"0", "-1", "4294967296", "9223372036854775808"};
    const char *number = numbers[roll(0, LENGTH_OF(numbers) - 1)];
    const blob donor = pick_sample(roll_bits());
    const int64_t from = roll(0, (int64_t)donor.size - 1), start = roll(0, input->size);
    const int64_t rest = input->size - start, some = smaller(rest, roll(0, 4));

    switch (roll(0, 5)) {
    case 0:
        splice(input, start, one_in(4) ? rest : some, "", 0);
        break;
    case 1:
        splice(input, start, some, number, (int64_t)strlen(number));
        break;
    case 2:
        splice(input, start, some, (char *)donor.data + from, roll(1, (int64_t)donor.size - from));
        break;
    case 3:
        splice(input, start, rest > 0, (char *)donor.data + from, 1);
        break;
    default:
        splice(input, start, rest > 0, &(char){(char)roll_bits()}, 1);
    }
}

// A copy of the exact size lets ASan see a read past the end.
static bool try_copy(const void *data, size_t size)
{
    void *copy = malloc(size ? size : 1);
    REQUIRE(copy);
    const bool is_accepted = try_input((blob){memcpy(copy, data, size), size});
    free(copy);
    return is_accepted;
}

TEST(each_sample_is_accepted)
{
    for (const blob *sample = samples; sample->data; sample++) {
        if (!try_copy(sample->data, sample->size))
            fail_case("sample %d was refused: %s", (int)(sample - samples), ndcl_last_error());
    }
}

TEST(mutations_are_read_soundly_or_refused)
{
    const int cases = testing_in_full() ? 100000 : case_count(2000);
    int accepted = 0;
    for (int seed = 0; seed < cases; seed++) {
        begin_case(seed);
        const blob sample = pick_sample(roll_bits());
        draft input = {.size = 0};
        splice(&input, 0, 0, sample.data, (int64_t)sample.size);
        do
            mutate(&input);
        while (one_in(2));
        accepted += try_copy(input.bytes, (size_t)input.size);
    }
    assert_in_range(accepted, 1, (unsigned)cases - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(each_sample_is_accepted),
        in_scratch(mutations_are_read_soundly_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
