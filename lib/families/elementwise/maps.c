#include "families/elementwise/maps.h"

#include "base/integers.h"

#include <pthread.h>
#include <stdio.h>

typedef struct {
    const char *name, *parameters, *body, *files;
    sharing shared;
} map_source;

static const char *const form_parameters[] = {
    [FORM_UNARY] = "out T z, in T x",
    [FORM_BINARY] = "out T z, in T x, in T y",
    [FORM_PART] = "out R z, in T x",
    [FORM_TEST] = "out bool z, in T x",
    [FORM_CLIP] = "out T z, in T x, in T low, in T high",
    [FORM_WHERE] = "out T z, in bool condition, in T x, in T y",
};

// Their z is a TYPE_BLOCK, which a declaration cannot name.
#define RANDOM_PARAMETERS "out c128 z, index i, u64 seed, u64 sequence, u64 position"
#define RANDOM_FILES "elementwise/number.cl elementwise/philox.cl elementwise/random.cl"
#define RANDOM_BLOCK "philox(seed, position + i, sequence)"

static const map_source others[MAP_COUNT] = {
    [MAP_COMPARE] = {"compare", "out bool z, in T x, in T y, u8 outcomes",
                     .body = "z = outcomes & outcome_of(x, y);", FUNCTION_FILES},
    [MAP_COMPARE_SIGNS] = {"compare_signs", "out bool z, in i64 x, in u64 y, u8 outcomes",
                           .body = "z = outcomes & ((x < 0) | ((ulong)x < y) ? IF_LESS\n"
                                   "                : (ulong)x == y ? IF_EQUAL : IF_GREATER);",
                           ""},
    [MAP_FILL] = {"fill", "out T z, in T x", .body = "z = x;", "", BY_WIDTH},
    [MAP_RAMP] = {"ramp",
                  "out T z, index i, T start, T step, T start_rest, T step_rest, i64 end, T last",
                  .body = "z = i == end ? last : ramp(i, start, step, start_rest, step_rest);",
                  "elementwise/ramp.cl", BY_INTEGER_WIDTH},
    [MAP_UNIFORM] = {"uniform", RANDOM_PARAMETERS ", T low, T width, T top",
                     .body = "z = uniform_of(" RANDOM_BLOCK ", low, width, top);", RANDOM_FILES},
    [MAP_NORMAL] = {"normal", RANDOM_PARAMETERS ", T mean, T deviation",
                    .body = "z = normal_of(" RANDOM_BLOCK ", mean, deviation);", RANDOM_FILES},
    [MAP_INTEGERS] = {"integers", RANDOM_PARAMETERS ", T low, T count",
                      .body = "z = integers_of(philox(seed, position + 2 * i, sequence),\n"
                              "    philox(seed, position + 2 * i + 1, sequence), low, count);",
                      "elementwise/philox.cl elementwise/integers.cl", BY_INTEGER_WIDTH},
    [MAP_WEIGHTED_SUM] =
        {"weighted_sum",
         "out T z, in T sum, T a, in T xa, T b, in T xb, T c, in T xc, "
         "T d, in T xd, T e, in T xe, T f, in T xf, T g, in T xg",
         .body = "z = sum + multiply(a, xa) + multiply(b, xb) + multiply(c, xc) +\n"
                 "    multiply(d, xd) + multiply(e, xe) + multiply(f, xf) + multiply(g, xg);",
         "elementwise/number.cl common/arithmetic.cl", BY_INTEGER_WIDTH},
    [MAP_STACKED_SUM] = {"stacked_sum", "out T z, in T w[:], in T x[:, ...]",
                         .body =
                             "z = 0;\n"
                             "for (long n = 0; n < len(w); n++) z += multiply(at(w, n), at(x, n));",
                         "elementwise/number.cl common/arithmetic.cl", BY_INTEGER_WIDTH},
    [MAP_FREQUENCY] = {"frequency", "out T z, index i, i64 positive, i64 period, T step",
                       .body = "z = (T)(i < positive ? i : i - period) * step;", ""},
};

static map_source source_of(int map)
{
    if (!is_function(map)) return others[map];
    const function_info *info = describe_function(map);
    return (map_source){info->name, form_parameters[info->form], info->body, FUNCTION_FILES,
                        info->shared};
}

static ndcl_kernel kernels[MAP_COUNT];
static signature signatures[MAP_COUNT - FIRST_FUNCTION][LAST_TYPE + 1];

static void list_signatures(int map, sharing shared)
{
    const bool gives_part = is_function(map) && describe_function(map)->form == FORM_PART;
    for (int computing = FIRST_TYPE; computing <= LAST_TYPE; computing++) {
        const int type = serving_type(shared, computing);
        signatures[map - FIRST_FUNCTION][computing] = kernel_signature(
            &kernels[map], (int[]){gives_part ? real_part_type(type) : type, type});
    }
}

static void compose_all(void)
{
    static char declarations[MAP_COUNT][160];
    for (int map = FIRST_FUNCTION; map < MAP_COUNT; map++) {
        const map_source source = source_of(map);
        if (!source.body) continue;
        snprintf(declarations[map], sizeof *declarations, "%s(%s)", source.name, source.parameters);
        const kernel_texts texts = {
            &map_family,
            {[PART_DECLARATION] = declarations[map], [PART_BODY] = source.body},
            source.files,
        };
        // It allocates nothing, so only a fault in these tables could make it fail.
        (void)compose_kernel(&kernels[map], &texts);
        if (map == MAP_UNIFORM || map == MAP_NORMAL || map == MAP_INTEGERS)
            kernels[map].declared.parameters[0].type = TYPE_BLOCK;
        kernels[map].takes_promoted = is_function(map) || map == MAP_COMPARE;
        kernels[map].is_power = map == NDCL_POWER;
        kernels[map].is_comparison = map == MAP_COMPARE;
        list_signatures(map, source.shared);
    }
}

int map_of_function(int function, int computing)
{
    const function_info *info = describe_function(function);
    if (info->form == FORM_COMPARISON) return MAP_COMPARE;
    return is_among(computing, info->keeps | info->zeroes | info->affirms) ? MAP_FILL : function;
}

signature builtin_signature(int map, int computing)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compose_all);
    return signatures[map - FIRST_FUNCTION][computing];
}

int generated_type(int type)
{
    return computed_type(real_part_type(type));
}

int drawn_integer_type(int type)
{
    return describe_type(type)->width < 4 ? NDCL_U32 : type;
}
