#include "runtime/programs/recipe.h"

#include "base/status.h"
#include "program/parameter_copies.h"
#include "runtime/programs/library.h"

ndcl_status assemble_for_device(const physical_device *device, signature id, char **text)
{
    if (id.family->library) return id.family->library->assemble(device, id, text);
    TRY(id.family->assemble(id, &device->traits, text));
    return device->traits.needs_copies ? add_parameter_copies(text) : NDCL_OK;
}

ndcl_status make_recipe(const physical_device *device, signature id, recipe *made)
{
    made->id = id;
    made->name = name_signature(id);
    made->specs = list_kernels(id, &device->traits);
    TRY(assemble_for_device(device, id, &made->text));
    made->key = make_key(&(key_parts){
        .signature = made->name.text,
        .device = device->info.name,
        .device_version = device->info.version,
        .platform = device->info.platform,
        .platform_version = device->info.platform_version,
        .driver = device->info.driver,
        .options = device->build_options,
        .environment = device->variables.text,
        .text = made->text,
        .chip = device->chip,
    });
    return NDCL_OK;
}
