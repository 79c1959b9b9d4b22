// What declarations mean, where their errors point, and each family's rules.
#include "declared/parsing/registry.h"
#include "families/table.h"
#include "program/catalogue.h"
#include "support/devices/paper.h"
#include "support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TEST(the_roles_are_those_of_the_arguments_and_an_index_has_none)
{
    const ndcl_kernel *kernel;
    expect_ok(ndcl_define_map(&kernel, "index i, T a, out T z, in T x[:], inout T u", "", NULL));
    const ndcl_role roles[] = {NDCL_NO_ROLE, NDCL_ROLE_SCALAR, NDCL_ROLE_OUT,
                               NDCL_ROLE_IN, NDCL_ROLE_INOUT,  NDCL_NO_ROLE};
    for (int i = 0; i < LENGTH_OF(roles); i++)
        assert_int_equal(ndcl_argument_role(kernel, i - 1), roles[i]);
    assert_int_equal(ndcl_argument_role(NULL, 0), NDCL_NO_ROLE);
}

TEST(each_form_of_parameter_is_read)
{
    static const struct {
        const char *text;
        parameter_role role;
        int type, whole_axes;
        bool is_mapped, trail;
    } table[] = {
        {"in T x", ROLE_IN, NDCL_NO_TYPE, 0, true, false},
        {"out f16 x", ROLE_OUT, NDCL_F16, 0, true, false},
        {"inout Wide_2 x[:]", ROLE_INOUT, NDCL_NO_TYPE, 1, false, false},
        {"c128 x", ROLE_SCALAR, NDCL_C128, 0, false, false},
        {" \tin\r\nbool x [ : , : ] ", ROLE_IN, NDCL_BOOL, 2, false, false},
        {"in T x[...,:]", ROLE_IN, NDCL_NO_TYPE, 1, true, true},
        {"f(in T x[:, :, ...])", ROLE_IN, NDCL_NO_TYPE, 2, true, false},
        {"index[-16] x", ROLE_INDEX, NDCL_I64, 0, true, false},
    };
    for (int i = 0; i < LENGTH_OF(table); i++) {
        kernel_declaration parsed;
        clear_story();
        tell("%s", table[i].text);
        expect_ok(parse_declaration(table[i].text, &parsed));
        const parameter *x = &parsed.parameters[0];
        if (parsed.count != 1 || strcmp(x->name.text, "x") != 0 || x->role != table[i].role ||
            x->type != table[i].type || x->whole_axes != table[i].whole_axes ||
            x->is_mapped != table[i].is_mapped || x->whole_axes_trail != table[i].trail)
            fail_case("it is misread");
    }
}

TEST(indices_take_no_argument_and_generic_types_count_by_first_use)
{
    kernel_declaration parsed;
    expect_ok(parse_declaration("mix(index[-1] j, out U z, index i, in T x, U a)", &parsed));
    assert_string_equal(parsed.name.text, "mix");
    assert_int_equal(parsed.argument_count, 3);
    assert_string_equal(parsed.parameters[2].label, "argument 3 (a)");
    assert_int_equal(parsed.parameters[1].generic, 1);
    assert_int_equal(parsed.parameters[2].generic, 0);
    assert_int_equal(parsed.parameters[3].index_axis, -1);
    assert_int_equal(parsed.parameters[4].index_axis, FLAT_INDEX);
}

static ndcl_status define(const program_family *family, const char *declaration)
{
    const ndcl_kernel *kernel;
    if (family == &map_family) return ndcl_define_map(&kernel, declaration, "", NULL);
    if (family == &search_family) return ndcl_define_search(&kernel, declaration, "1", NULL);
    if (family == &raw_family)
        return ndcl_define_raw(&kernel, declaration, "", NDCL_SHAPE(1), NULL);
    return ndcl_define_reduction(&kernel, declaration, "", "a", "0", NULL);
}

// The mark @ stands where the error should point.
TEST(an_error_points_at_its_column)
{
    static const struct {
        const program_family *family;
        const char *marked, *words;
    } table[] = {
        {&map_family, "@", "expected in, out, inout, index or a type"},
        {&map_family, "out T z,@", "expected in, out, inout, index or a type"},
        {&map_family, "out @float z", "float is not a type"},
        {&map_family, "@input T x", "input is not in, out, inout, index or a type"},
        {&map_family, "out T@", "expected a name"},
        {&map_family, "out T @2z", "expected a name"},
        {&map_family, "out T @*z", "expected a name; a whole array is written as"},
        {&map_family, "out T @\xc3\xa9", "expected a name"},
        {&map_family, "out T z @in T x", "expected \",\" or the end"},
        {&map_family, "out T z@; in T x", "expected \",\" or the end"},
        {&map_family, "f(out T z@", "expected \",\" or \")\""},
        {&map_family, "f(out T z)@;", "expected the end"},
        {&map_family, "out T z, in T @z", "z is declared already"},
        {&map_family, "out T @T", "T is declared already"},
        {&map_family, "out T Z, in @Z x", "Z is declared already"},
        {&map_family, "out T @ndcl_z", "names that begin with ndcl_ are taken"},
        {&map_family, "out T @a234567890123456789012345", "a name has at most 24 characters"},
        {&map_family, "out A a, B b, C c, D d, @E e", "a kernel has at most 4 generic types"},
        {&map_family, "out T z, T a@[:]", "an array needs in, out or inout"},
        {&map_family, "out T z[@4]", "expected \":\" for each axis"},
        {&map_family, "out T z[@]", "expected \":\" for each axis"},
        {&map_family, "out T z[...@]", "expected \", :\""},
        {&map_family, "out T z[:, ...@, :]", "expected \"]\""},
        {&map_family, "out T z[:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,@:]",
         "an array has at most 16 axes"},
        {&map_family, "out T z, index[@16] i", "expected an axis, from -16 to 15"},
        {&map_family, "out T z, index[-@99999999999999999999] i", "expected an axis"},
        {&map_family, "@in T x", "a map needs an out or inout parameter"},
        {&map_family, "@out T z[:], index i", "a map needs an array to run over"},
        {&map_reduce_family, "@in T x, out T total", "a reduction begins with its result"},
        {&map_reduce_family, "@inout T total, in T x", "a reduction begins with its result"},
        {&map_reduce_family, "out T total, @out T more", "only the first parameter is written"},
        {&map_reduce_family, "@out T total, in T a[:]", "it needs an input to run over"},
        {&search_family, "@out i32 first, in T x", "a search begins with its result"},
        {&raw_family, "out T z[:], @in T x", "a raw kernel takes only whole arrays"},
        {&raw_family, "@index i, out T z[:]", "a raw kernel takes only whole arrays"},
        {&raw_family, "@in T a[:]", "a raw kernel needs an out or inout parameter"},
    };
    for (int i = 0; i < LENGTH_OF(table); i++) {
        char text[64], words[256];
        const char *marked = table[i].marked;
        const int before = (int)strcspn(marked, "@");
        snprintf(text, sizeof text, "%.*s%s", before, marked, marked + before + 1);
        snprintf(words, sizeof words, "column %d: %s", before + 1, table[i].words);
        expect_error(define(table[i].family, text), NDCL_ERROR_ARGUMENT, words);
        snprintf(words, sizeof words, "\n    %s\n    %*s^", text, before, "");
        expect_error(define(table[i].family, text), NDCL_ERROR_ARGUMENT, words);
    }
    expect_error(define(&map_family, "out T z,\r\n\tin T 5,\n in T y"), NDCL_ERROR_ARGUMENT,
                 "line 2, column 7: expected a name\n    \tin T 5,\n    \t     ^");
}

// A result, and then inputs with those brackets.
static const char *many(int count, const char *brackets)
{
    static char text[NDCL_MAX_DECLARATION + 1];
    char *end = text + sprintf(text, "out i64 result");
    for (int n = 1; n < count; n++)
        end += sprintf(end, ", in T x%d%s", n, brackets);
    return text;
}

TEST(each_limit_can_be_reached_and_not_passed)
{
    const program_family *const families[] = {&map_family, &map_reduce_family, &search_family};
    for (int i = 0; i < LENGTH_OF(families); i++) {
        const program_family *family = families[i];
        expect_ok(define(family, many(NDCL_MAX_PARAMETERS, "")));
        expect_error(define(family, many(NDCL_MAX_PARAMETERS + 1, "")), NDCL_ERROR_ARGUMENT,
                     "at most 16 parameters");
        expect_error(define(family, many(NDCL_MAX_PARAMETERS, "[..., :, :, :]")),
                     NDCL_ERROR_ARGUMENT, "OpenCL promises only 1024");
    }
    expect_ok(define(&map_family, "out A a23456789012345678901234, B b, C c, D d"));

    const ndcl_kernel *kernel;
    char *text = allocate_items(NDCL_MAX_SOURCE + 2, 1);
    sprintf(text, "%*s", NDCL_MAX_DECLARATION + 1, "out T z");
    expect_ok(define(&map_family, text + 1));
    expect_error(define(&map_family, text), NDCL_ERROR_ARGUMENT, "limit of 1024 bytes");
    memset(text, ';', NDCL_MAX_SOURCE + 1);
    expect_ok(ndcl_define_map(&kernel, "out T z", text + 1, NULL));
    expect_error(ndcl_define_map(&kernel, "out T z", text, NULL), NDCL_ERROR_ARGUMENT,
                 "the body is longer than the limit of 262144 bytes");
    free(text);
}

TEST(a_missing_expression_or_a_bad_group_is_refused)
{
    const ndcl_kernel *kernel;
    expect_error(ndcl_define_reduction(&kernel, many(2, ""), "", NULL, "0", NULL),
                 NDCL_ERROR_ARGUMENT, "ndcl_define_reduction: combine is null");
    expect_error(ndcl_define_reduction(&kernel, many(2, ""), "", "a", " ", NULL),
                 NDCL_ERROR_ARGUMENT, "identity is empty");
    expect_error(ndcl_define_search(&kernel, many(2, ""), "", NULL), NDCL_ERROR_ARGUMENT,
                 "test is empty");
    const ndcl_shape groups[] = {NDCL_RANK_0,      {1, {0}},  {2, {8, -8}}, {4, {1, 1, 1, 1}},
                                 {1, {INT64_MAX}}, {-1, {1}}, {99, {1}}};
    for (int i = 0; i < LENGTH_OF(groups); i++) {
        expect_error(ndcl_define_raw(&kernel, "out T z[:]", "", groups[i], NULL), NDCL_ERROR_SHAPE,
                     "expected 1 to 3 lengths");
        assert_null(kernel);
    }
}

TEST(the_group_and_the_checks_are_part_of_a_kernels_identity)
{
    const ndcl_kernel *first, *same, *wider, *checked;
    const ndcl_kernel_options checking = {sizeof checking, .check_bounds = 1};
    expect_ok(ndcl_define_raw(&first, "out T z[:]", ";\n;", NDCL_SHAPE(8), NULL));
    expect_ok(ndcl_define_raw(&same, "out T z[:]", "; \r\n;\r\n", NDCL_SHAPE(8), NULL));
    expect_ok(ndcl_define_raw(&wider, "out T z[:]", ";\n;", NDCL_SHAPE(16), NULL));
    expect_ok(ndcl_define_raw(&checked, "out T z[:]", ";\n;", NDCL_SHAPE(8), &checking));
    assert_ptr_equal(first, same);
    assert_string_not_equal(name_kernel(first).text, name_kernel(wider).text);
    assert_string_not_equal(name_kernel(first).text, name_kernel(checked).text);
}

TEST(a_total_of_halves_needs_the_cast_from_its_temporary_array)
{
    const ndcl_kernel *kernel;
    expect_ok(ndcl_define_reduction(&kernel, "out T total, in T x", "", "a", "0", NULL));
    const signature_list needed =
        list_needed(kernel_signature(kernel, (int[]){NDCL_F16}), &paper_cpu.traits);
    int count = needed.count;
    while (count > 0 && strcmp(name_signature(needed.ids[count - 1]).text, "cast.f32.f16") != 0)
        count--;
    assert_true(count > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_roles_are_those_of_the_arguments_and_an_index_has_none),
        cmocka_unit_test(each_form_of_parameter_is_read),
        cmocka_unit_test(indices_take_no_argument_and_generic_types_count_by_first_use),
        cmocka_unit_test(an_error_points_at_its_column),
        cmocka_unit_test(each_limit_can_be_reached_and_not_passed),
        cmocka_unit_test(a_missing_expression_or_a_bad_group_is_refused),
        cmocka_unit_test(the_group_and_the_checks_are_part_of_a_kernels_identity),
        cmocka_unit_test(a_total_of_halves_needs_the_cast_from_its_temporary_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
