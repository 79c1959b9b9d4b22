// What goes into a program on one device, and the key under which the result is kept.
#pragma once

#include "device/discovery.h"
#include "program/family.h"
#include "store/key.h"

typedef struct {
    signature id;
    signature_name name;
    kernel_list specs;
    char *text;
    cache_key key;
} recipe;

// The caller frees the text, whether that is ours or a library's.
ndcl_status assemble_for_device(const physical_device *device, signature id, char **text);
ndcl_status make_recipe(const physical_device *device, signature id, recipe *made);
