#include "support/arrays/recipes.h"
#include "support/dice.h"
#include "support/harness.h"
#include "view/compose.h"

static int64_t place_of(const ndcl_array *view, int64_t index)
{
    int64_t place = view->offset;
    for (int axis = view->rank - 1; axis >= 0; index /= view->shape[axis--])
        place += index % view->shape[axis] * view->strides[axis];
    return place;
}

static ndcl_array memory_of(int64_t count)
{
    return ndcl_host("", NDCL_U8, NDCL_SHAPE(count));
}

static bool has_reshape(const view_recipe *recipe)
{
    for (int i = 0; i < recipe->step_count; i++) {
        if (recipe->steps[i].kind == STEP_RESHAPE) return true;
    }
    return false;
}

// The outer view is of a row-major array, and the inner one has that array's shape.
TEST(any_view_of_a_view_reaches_the_same_elements)
{
    int composed = 0;
    for (int seed = 0; seed < 300; seed++) {
        begin_case(seed);
        const ndcl_shape shape = NDCL_SHAPE(roll(1, 6), roll(1, 4), roll(1, 9));
        view_recipe outer = roll_recipe(shape, MAY_REPEAT);
        const view_recipe inner = roll_recipe(outer.stored, MAY_REPEAT);
        modelled_view first = follow_recipe(&inner, memory_of(recipe_capacity(&inner)));
        outer.skipped = 0;
        modelled_view second = follow_recipe(&outer, memory_of(recipe_capacity(&outer)));

        ndcl_array both = first.array;
        if (compose_views(&both, &second.array)) {
            composed++;
            expect_shape(both, shape);
            for (int64_t i = 0; i < second.count; i++)
                assert_int_equal(place_of(&both, i), first.place[second.place[i]]);
        } else {
            assert_true(has_reshape(&outer));
        }
        free_model(&first);
        free_model(&second);
    }
    assert_true(composed > 200);
}

TEST(axes_that_are_apart_cannot_be_merged)
{
    const ndcl_array flat = memory_of(6);
    ndcl_array rows = ndcl_reshape(flat, NDCL_SHAPE(2, 3)), columns = ndcl_transpose(rows);
    assert_false(compose_views(&columns, &flat));
    assert_true(compose_views(&rows, &flat));
    assert_true(same_layout(&rows, &flat));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_of_a_view_reaches_the_same_elements),
        cmocka_unit_test(axes_that_are_apart_cannot_be_merged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
