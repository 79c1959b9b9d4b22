#include "families/map/promoted.h"

#include "cl/map/promoted.h"
#include "program/text.h"

bool reads_as(signature id, int n, int from, int to)
{
    // A program that only chooses between bits serves floats as if they were integers.
    const bool knows_type = is_inexact(to) ? parameter_type(id, n) == to : !is_inexact(from);
    return may_be_promoted(id, n) && knows_type && describe_type(from)->class != CLASS_COMPLEX &&
           describe_type(from)->width <= describe_type(real_part_type(to))->width;
}

void describe_promoted(argument_list *list)
{
    static const int formats[] = {
        [CLASS_BOOL] = FORMAT_BOOL, [CLASS_SIGNED] = FORMAT_SIGNED, [CLASS_FLOAT] = FORMAT_FLOAT};
    for (int n = 0; list->kernel->takes_promoted && n < list->kernel->declared.count; n++) {
        const type_info *given = describe_type(list->of[n].view.type);
        if (list->of[n].memory && list->of[n].view.type != parameter_type(list->program, n))
            list->block[0] |= (uint64_t)(given->width | formats[given->class]) << FORMAT_SHIFT(n);
    }
}

void write_promoted(FILE *out, signature id, const device_traits *traits)
{
    int type = NDCL_NO_TYPE;
    for (int n = 0; n < id.kernel->declared.count; n++)
        type = may_be_promoted(id, n) ? parameter_type(id, n) : type;
    if (!type) return;

    const int part = real_part_type(type), widened = computed_type(part);
    define_text(out, "COMMON", describe_type(type)->stored);
    define_number(out, "COMMON_BYTES", describe_type(part)->width);
    define_text(out, "COMMON_CLASS", class_macro(type));
    define_text(out, "WIDENED", describe_type(widened)->stored);
    write_conversion(out, "to_common", widened, type);
    write_conversion(out, "from_half", NDCL_F16, NDCL_F32);
    write_files(out, "map/promoted.h map/promoted.cl");
    if (traits->shape == SHAPE_CPU) write_files(out, "map/promoted_cpu.cl");
}
