#include "support/dice.h"
#include "support/harness.h"
#include "view/overlap.h"

#include <string.h>

enum { BYTES = 4096 };

static char memory[BYTES];

static ndcl_array roll_view(void)
{
    static const ndcl_type types[] = {NDCL_U8, NDCL_I16, NDCL_I16, NDCL_I16, NDCL_F32};
    ndcl_array view = ndcl_host(memory, types[roll(0, LENGTH_OF(types) - 1)], NDCL_SHAPE(1, 1, 1));
    view.offset = (BYTES / 2 + roll(-40, 40)) / (int64_t)ndcl_type_size((ndcl_type)view.type);
    for (int axis = 0; axis < view.rank; axis++) {
        view.shape[axis] = one_in(30) ? 0 : roll(1, 4);
        view.strides[axis] = roll(-30, 30);
    }
    return view;
}

// Marks the view's bytes, and returns whether any had the other view's mark.
static bool mark_bytes(const ndcl_array *view, char mark)
{
    const int64_t width = (int64_t)ndcl_type_size((ndcl_type)view->type);
    bool meets = false;
    for (int64_t i = 0; i < ndcl_count(*view) * width; i++) {
        int64_t place = view->offset, rest = i / width;
        for (int axis = 0; axis < view->rank; rest /= view->shape[axis++])
            place += rest % view->shape[axis] * view->strides[axis];
        char *byte = &memory[place * width + i % width];
        meets |= *byte && *byte != mark;
        *byte = mark;
    }
    return meets;
}

TEST(any_two_views_must_overlap_just_when_they_share_a_byte)
{
    for (int seed = 0; seed < 20000; seed++) {
        begin_case(seed);
        const ndcl_array a = roll_view(), b = roll_view();
        memset(memory, 0, sizeof memory);
        mark_bytes(&a, 'a');
        if (must_overlap(&a, &b) != mark_bytes(&b, 'b')) fail_case("the answer is wrong");
    }
}

TEST(the_search_settles_vast_views)
{
    const int64_t side = 1 << 28;
    const ndcl_array all = ndcl_host(memory, NDCL_F32, NDCL_SHAPE(side, side));
    const ndcl_array left = ndcl_slice(all, 1, 0, 1000, 1), row = ndcl_select(all, 0, side / 3);
    const ndcl_array right = ndcl_slice(all, 1, 1000, side, 1), column = ndcl_select(all, 1, 999);
    assert_false(must_overlap(&left, &right));
    assert_false(must_overlap(&column, &right));
    assert_true(must_overlap(&column, &left));
    assert_true(must_overlap(&column, &row));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_two_views_must_overlap_just_when_they_share_a_byte),
        cmocka_unit_test(the_search_settles_vast_views),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
