#include "program/signature.h"

#include "base/types.h"
#include "program/family.h"

#include <stdio.h>
#include <string.h>

void append_word(signature_name *name, const char *word)
{
    const size_t used = strlen(name->text);
    snprintf(name->text + used, sizeof name->text - used, "%s%s", used ? "." : "", word);
}

signature_name name_signature(signature id)
{
    signature_name name = id.family->spell(id);
    if (id.wide) append_word(&name, "wide");
    return name;
}

signature_name spell_by_width(signature id)
{
    signature_name name;
    snprintf(name.text, sizeof name.text, "%s.w%d", id.family->name, id.width);
    return name;
}

signature_name spell_by_type(signature id, const char *operation)
{
    signature_name name;
    snprintf(name.text, sizeof name.text, "%s.%s.%s", id.family->name, operation,
             describe_type(id.type)->name);
    return name;
}

int input_width(signature id)
{
    return id.width ? id.width : describe_type(id.type)->width;
}

bool names_fp64(signature id)
{
    return describe_type(id.type)->needs_fp64 || describe_type(id.target)->needs_fp64;
}
