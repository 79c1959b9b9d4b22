#include "declared/parsing/reserved.h"

#include "base/integers.h"
#include "base/os.h"
#include "base/status.h"

#include <string.h>

// Types such as uint and float4, and functions such as dot, are not here: a variable may hide them.
static const char *const keywords[] = {
    "auto",           "break",         "case",          "char",
    "const",          "continue",      "default",       "do",
    "double",         "else",          "enum",          "extern",
    "float",          "for",           "goto",          "if",
    "inline",         "int",           "long",          "register",
    "restrict",       "return",        "short",         "signed",
    "sizeof",         "static",        "struct",        "switch",
    "typedef",        "union",         "unsigned",      "void",
    "volatile",       "while",         "bool",          "true",
    "false",          "half",          "vec_step",      "_Alignas",
    "_Alignof",       "_Bool",         "_Complex",      "_Float16",
    "_Generic",       "_Imaginary",    "_Noreturn",     "_Pragma",
    "_Static_assert", "_Thread_local", "__alignof",     "__alignof__",
    "__asm",          "__asm__",       "__attribute",   "__attribute__",
    "__const",        "__const__",     "__extension__", "__fp16",
    "__func__",       "__inline",      "__inline__",    "__restrict",
    "__restrict__",   "__typeof",      "__typeof__",    "__volatile",
    "__volatile__",
};

// Each may also begin with two underscores.
static const char *const qualifiers[] = {"global",    "local",      "constant",
                                         "private",   "generic",    "kernel",
                                         "read_only", "write_only", "read_write"};

// Image types and macros, as the shell's patterns.
// clang-format off
static const char *const patterns[] = {
    "image[123]d_t", "image[12]d_array_t", "image1d_buffer_t", "image2d_*depth_t",
    "image2d_*msaa_t", "NULL", "NAN", "INFINITY", "MAXFLOAT", "HUGE_VAL", "HUGE_VALF", "FP_ILOGB0",
    "FP_ILOGBNAN", "CHAR_BIT", "CHAR_MAX", "CHAR_MIN", "[SU]CHAR_MAX", "SCHAR_MIN", "SHRT_MAX",
    "SHRT_MIN", "USHRT_MAX", "INT_MAX", "INT_MIN", "UINT_MAX", "LONG_MAX", "LONG_MIN", "ULONG_MAX",
    "CLK_*_MEM_FENCE", "CLK_ADDRESS_*", "CLK_FILTER_*", "CLK_*NORM*", "CLK_*SIGNED_INT*",
    "CLK_*FLOAT", "CLK_R", "CLK_A", "CLK_R[AGx]", "CLK_RG[Bx]", "CLK_RGB[Ax]", "CLK_ARGB",
    "CLK_BGRA", "CLK_INTENSITY", "CLK_LUMINANCE", "CL_VERSION_?_?", "cl_khr_*", "__FILE__",
    "__LINE__", "__OPENCL_*__", "__ENDIAN_LITTLE__", "__IMAGE_SUPPORT__",
};
// clang-format on

// Macros that are a stem and an ending.
static const char *const float_stems[] = {"FLT", "DBL", "HALF"};
static const char *const float_endings[] = {"_DIG",        "_MANT_DIG",  "_MAX",   "_MIN",
                                            "_MAX_EXP",    "_MIN_EXP",   "_RADIX", "_EPSILON",
                                            "_MAX_10_EXP", "_MIN_10_EXP"};
static const char *const constant_stems[] = {
    "M_E",    "M_LOG2E", "M_LOG10E", "M_LN2",      "M_LN10",  "M_PI",     "M_PI_2",
    "M_PI_4", "M_1_PI",  "M_2_PI",   "M_2_SQRTPI", "M_SQRT2", "M_SQRT1_2"};
static const char *const constant_endings[] = {"", "_F", "_H"};
static const char *const generic_endings[] = {"_BITS",     "_LOWEST",    "_HIGHEST",
                                              "_IS_BOOL",  "_IS_SIGNED", "_IS_UNSIGNED",
                                              "_IS_FLOAT", "_IS_COMPLEX"};

#define LIST(words) words, COUNT_OF(words)

// Whether the name is the stem followed by one of the words.
static bool is_listed(const char *name, const char *stem, const char *const *words, int count)
{
    if (strncmp(name, stem, strlen(stem)) != 0) return false;
    for (int i = 0; i < count; i++) {
        if (strcmp(name + strlen(stem), words[i]) == 0) return true;
    }
    return false;
}

static bool is_reserved(const char *name)
{
    bool found = is_listed(name, "", LIST(keywords)) || is_listed(name, "", LIST(qualifiers)) ||
                 is_listed(name, "__", LIST(qualifiers));
    for (int i = 0; i < COUNT_OF(patterns); i++)
        found |= *name == *patterns[i] && os_name_matches(name, patterns[i]);
    for (int i = 0; i < COUNT_OF(float_stems); i++)
        found |= is_listed(name, float_stems[i], LIST(float_endings));
    for (int i = 0; i < COUNT_OF(constant_stems); i++)
        found |= is_listed(name, constant_stems[i], LIST(constant_endings));
    return found;
}

static ndcl_status check_name(const kernel_declaration *all, const char *name)
{
    if (is_reserved(name))
        return FAIL(NDCL_ERROR_ARGUMENT, "%s is reserved in OpenCL C; choose another name", name);
    for (int generic = 0; generic < all->generic_count; generic++) {
        if (is_listed(name, all->generics[generic].text, LIST(generic_endings)))
            return FAIL(NDCL_ERROR_ARGUMENT, "%s is reserved for a fact about the type %s", name,
                        all->generics[generic].text);
    }
    return NDCL_OK;
}

ndcl_status check_unreserved(const kernel_texts *texts)
{
    kernel_declaration all;
    const char *text = texts->part[PART_DECLARATION];
    TRY(parse_declaration(text, &all));

    // Neither the kernel's own name nor that of a search's result reaches the compiler.
    for (int n = texts->family->declared->hides_result; n < all.count; n++) {
        const parameter *declared = &all.parameters[n];
        if (check_name(&all, declared->name.text) ||
            (!declared->type && check_name(&all, all.generics[declared->generic].text)))
            return blame_declaration(text, declared->position);
    }
    return NDCL_OK;
}
