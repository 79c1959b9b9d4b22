#include "families/map/usual.h"

#include "declared/parsing/definition.h"
#include "program/text.h"

#include <string.h>

enum { NONE = -1, EXPONENT = 2, OUTCOMES = 3 };

// The body's only loop, unless its author may have said how to compile it.
static const char *find_loop(const ndcl_kernel *kernel)
{
    const char *body = kernel->texts.part[PART_BODY], *preamble = kernel->texts.part[PART_PREAMBLE];
    if (kernel->checks_bounds || (preamble && *preamble) || strchr(body, '#') ||
        strstr(body, "_Pragma") || strstr(body, "unroll"))
        return NULL;
    const char *loop = strstr(body, "for");
    return loop && !strstr(loop + 1, "for") ? loop : NULL;
}

// The array up to whose length the loop counts, from a small number. A loop of any other form might
// be long, and take minutes to unroll.
static int find_looped_array(const ndcl_kernel *kernel, const device_traits *traits)
{
    const char *loop = traits->shape == SHAPE_CPU ? find_loop(kernel) : NULL;
    char name[256], end = 0;
    if (!loop ||
        sscanf(loop, "for (%*[^=;]= %*1[0-9] ;%*[^<;]< len ( %255[^ )] ) %c", name, &end) != 2 ||
        end != ';')
        return NONE;
    for (int n = 0; n < kernel->declared.count; n++) {
        const parameter *array = &kernel->declared.parameters[n];
        if (array->whole_axes && strcmp(array->name.text, name) == 0) return n;
    }
    return NONE;
}

void write_usual_values(FILE *out, signature id, int kernel, const device_traits *traits)
{
    const bool on_cpu = traits->shape == SHAPE_CPU;
    const bool is_flat = kernel == MAP_FLAT;
    const bool has_exponents = (on_cpu || is_flat) && id.kernel->is_power &&
                               describe_type(parameter_type(id, EXPONENT))->class == CLASS_FLOAT;
    define_number(out, "EXPONENT", has_exponents ? EXPONENT : NONE);
    define_number(out, "OUTCOMES", is_flat && id.kernel->is_comparison ? OUTCOMES : NONE);
    define_number(out, "LOOPED_OVER", find_looped_array(id.kernel, traits));
    write_files(out, "map/usual.cl");
}

void write_loop_hint(FILE *out, signature id, const device_traits *traits)
{
    if (find_looped_array(id.kernel, traits) != NONE)
        fputs("#define for _Pragma(\"clang loop unroll(full)\") for\n", out);
}
