// The parser of kernels' declarations, and the text that is made from one. An input is a
// byte that picks the family, and then the parts of a definition, with zero bytes between them.
#include "base/integers.h"
#include "base/status.h"
#include "declared/parsing/registry.h"
#include "families/table.h"
#include "fuzz/target.h"
#include "support/devices/paper.h"

#include <string.h>
#include <xxhash.h>

enum { FAMILIES = 4 };
static const program_family *const families[FAMILIES] = {&map_family, &map_reduce_family,
                                                         &search_family, &raw_family};

// clang-format off
const blob samples[] = {
    SAMPLE("0" "mix(inout T u, in T a[:], in T x)\0#define A \\\n 1 \r\n\0u += at(a, 0) * x;\n\n"),
    SAMPLE("0" "f (\n\tin c128 m[..., :, :], out U y[:, ...], i64 n, index[-1] i, index k, V v\n)"),
    SAMPLE("0" "in f16 a, out f16 b[:, :], inout bool c, u8 d, index[15] e, in Long_name _f[:]"),
    SAMPLE("1" "dot(out T total, in T x, in T y[..., :], index i)\0\0total = x;\0a + b\0" "0"),
    SAMPLE("2" "out i64 first, in T x, T limit, in u8 w[:]\0\0x > limit\0\0\0\0bounds"),
    SAMPLE("3" "inout f32 m[:, :], in T w[:], i32 n\0\0at2(m, 0, 0) = n;\0\0\0" "16 4\0bounds"),
    {0},
};
// clang-format on

static void require_sound(const ndcl_kernel *kernel)
{
    const kernel_declaration *all = &kernel->declared;
    const char *text = kernel->texts.part[PART_DECLARATION];
    REQUIRE(all->count <= MAX_PARAMETERS && all->generic_count <= MAX_GENERICS);
    for (int n = 0; n < all->count; n++) {
        const parameter *each = &all->parameters[n];
        REQUIRE(*each->name.text && strstr(text + each->position, each->name.text));
        REQUIRE((each->role == ROLE_INDEX) == (n >= all->argument_count));
        REQUIRE(each->type || each->generic < all->generic_count);
        REQUIRE(each->whole_axes <= NDCL_MAX_RANK);
        for (int other = 0; other < n; other++)
            REQUIRE(strcmp(each->name.text, all->parameters[other].name.text) != 0);
    }
}

static void require_program(signature id, const device_traits *traits)
{
    const kernel_list specs = list_kernels(id, traits);
    for (const kernel_spec *spec = specs.kernel; spec < specs.kernel + MAX_KERNELS; spec++) {
        const size_t buffer_bytes = (size_t)spec->buffers * sizeof(int64_t);
        REQUIRE(!spec->name ||
                buffer_bytes + spec->parameter_bytes + spec->argument_bytes <= MAX_ARGUMENT_BYTES);
    }
    char *text;
    REQUIRE(!id.family->assemble(id, traits, &text));
    free(text);
}

// What a manifest would hold must give the same kernel back.
static void require_round_trip(const kernel_texts *texts, uint64_t chance)
{
    const ndcl_kernel *kernel;
    REQUIRE(!define_kernel(texts, &kernel));
    int types[MAX_GENERICS];
    for (int i = 0; i < MAX_GENERICS; i++, chance /= NDCL_C128)
        types[i] = NDCL_BOOL + (int)(chance % NDCL_C128);
    const signature id = kernel_signature(kernel, types);
    require_program(id, &paper_cpu.traits);
    require_program(id, &paper_gpus[chance % PAPER_GPUS].traits);

    signature again;
    const signature_name name = name_signature(id);
    REQUIRE(!define_listed(name.text, kernel->listing));
    REQUIRE(parse_signature(name.text, &again) && memcmp(&again, &id, sizeof id) == 0);
}

bool try_input(blob bytes)
{
    if (bytes.size == 0) return false;
    kernel_texts texts = {.family = families[*(uint8_t *)bytes.data % FAMILIES]};
    char *parts[PART_COUNT];
    for (size_t i = 0, used = 1; i < PART_COUNT; i++) {
        texts.part[i] = parts[i] = strndup((char *)bytes.data + used, bytes.size - used);
        REQUIRE(parts[i]);
        used += strlen(parts[i]);
        used += used < bytes.size;
    }

    ndcl_kernel kernel;
    set_message("%s", "");
    const bool is_accepted = !compose_kernel(&kernel, &texts);
    REQUIRE(is_accepted || *ndcl_last_error());
    if (is_accepted) require_sound(&kernel);

    // A definition is never freed, so only some are made.
    enum { RARITY = 16 };
    const uint64_t chance = XXH3_64bits(bytes.data, bytes.size);
    if (is_accepted && chance % RARITY == 0) require_round_trip(&texts, chance / RARITY);
    for (int i = 0; i < PART_COUNT; i++)
        free(parts[i]);
    return is_accepted;
}
