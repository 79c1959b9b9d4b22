#include "runtime/programs/manifest.h"

#include "base/status.h"
#include "program/catalogue.h"
#include "runtime/programs/library.h"
#include "store/manifest_file.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

ndcl_status ndcl_create_manifest(ndcl_manifest **manifest)
{
    TRY(blame(__func__, check_pointer("manifest", manifest)));
    *manifest = calloc(1, sizeof **manifest);
    return *manifest ? NDCL_OK : OUT_OF_HOST_MEMORY();
}

void ndcl_destroy_manifest(ndcl_manifest *manifest)
{
    if (manifest) free(manifest->items);
    free(manifest);
}

int ndcl_count_signatures(const ndcl_manifest *manifest)
{
    return manifest ? manifest->count : 0;
}

const char *ndcl_signature_at(const ndcl_manifest *manifest, int index)
{
    if (index < 0 || index >= ndcl_count_signatures(manifest)) return NULL;
    return manifest->items[index].name.text;
}

ndcl_status check_manifest_index(const ndcl_manifest *manifest, int index)
{
    TRY(check_pointer("manifest", manifest));
    if (ndcl_signature_at(manifest, index)) return NDCL_OK;
    return FAIL(NDCL_ERROR_ARGUMENT, "index %d is out of range for %d signatures", index,
                manifest->count);
}

static int *bucket_of(ndcl_manifest *manifest, signature id)
{
    return &manifest->newest[XXH3_64bits(&id, sizeof id) % MANIFEST_BUCKETS];
}

static void drop_last_item(ndcl_manifest *manifest)
{
    const listed_signature *last = &manifest->items[--manifest->count];
    *bucket_of(manifest, last->id) = last->older;
}

static ndcl_status add_item(ndcl_manifest *manifest, signature id, bool is_demanded)
{
    int *newest = bucket_of(manifest, id);
    for (int i = *newest - 1; i >= 0 && i < manifest->count; i = manifest->items[i].older - 1) {
        if (memcmp(&manifest->items[i].id, &id, sizeof id) != 0) continue;
        manifest->items[i].is_demanded |= is_demanded;
        return NDCL_OK;
    }
    if (manifest->count == manifest->capacity) {
        const int capacity = 2 * manifest->capacity + 16;
        listed_signature *grown = realloc(manifest->items, (size_t)capacity * sizeof *grown);
        if (!grown) return OUT_OF_HOST_MEMORY();
        manifest->items = grown;
        manifest->capacity = capacity;
    }
    manifest->items[manifest->count++] =
        (listed_signature){id, name_signature(id), is_demanded, *newest};
    *newest = manifest->count;
    return NDCL_OK;
}

ndcl_status add_to_manifest(ndcl_manifest *manifest, signature id)
{
    return add_item(manifest, id, false);
}

static ndcl_status add_named(ndcl_manifest *manifest, const char *name, bool is_demanded)
{
    signature id;
    if (!parse_signature(name, &id))
        return FAIL(
            NDCL_ERROR_ARGUMENT,
            "\"%s\" is not a signature, such as reduce.sum.f32; that of a fused chain or of your "
            "own kernel needs the manifest that lists it",
            name);
    if (id.family->users && id.family->users->link) TRY(blame(name, id.family->users->link(&id)));
    return add_item(manifest, id, is_demanded);
}

// A fused program's text names other kernels, which may come later in the file.
static ndcl_status define_recorded(const char *name, const char *listing, void *manifest)
{
    (void)manifest;
    return listing ? define_listed(name, listing) : NDCL_OK;
}

// A file lists what any device might need.
static ndcl_status add_recorded(const char *name, const char *listing, void *manifest)
{
    (void)listing;
    return add_named(manifest, name, false);
}

ndcl_status ndcl_add_signature(ndcl_manifest *manifest, const char *name)
{
    TRY(blame(__func__, check_pointer("manifest", manifest)));
    TRY(blame(__func__, check_pointer("name", name)));
    return add_named(manifest, name, true);
}

ndcl_status ndcl_add_manifest_file(ndcl_manifest *manifest, const char *path)
{
    TRY(blame(__func__, check_pointer("manifest", manifest)));
    TRY(blame(__func__, check_pointer("path", path)));
    const int count = manifest->count;
    const ndcl_status status = read_manifest_file(path, define_recorded, add_recorded, manifest);
    while (status && manifest->count > count)
        drop_last_item(manifest);
    return status;
}

// A row's names, and the ranges of them that a list may select it by.
enum { TYPE_NAME, FAMILY_NAME, OPERATOR_NAME };

typedef struct {
    int first, last;
} name_range;

static const name_range type_names = {TYPE_NAME, TYPE_NAME};
static const name_range operation_names = {FAMILY_NAME, OPERATOR_NAME};
static const name_range operator_names = {OPERATOR_NAME, OPERATOR_NAME};

static const char *name_row(const catalogue_row *row, int which)
{
    return (const char *[]){ndcl_type_name(row->type), row->family, row->operation}[which];
}

static const char *next_word(const char *word)
{
    const char *comma = strchr(word, ',');
    return comma ? comma + 1 : NULL;
}

static bool word_selects(const char *word, const catalogue_row *row, name_range names)
{
    const size_t length = strcspn(word, ",");
    for (int which = names.first; which <= names.last; which++) {
        const char *name = name_row(row, which);
        if (strlen(name) == length && strncmp(word, name, length) == 0) return true;
    }
    return false;
}

static bool list_selects(const char *list, const catalogue_row *row, name_range names)
{
    for (const char *word = list; word; word = next_word(word)) {
        if (word_selects(word, row, names)) return true;
    }
    return !list;
}

static int first_selected(const char *word, name_range names)
{
    catalogue_row row;
    for (int index = 0; read_catalogue(index, &row); index++) {
        if (word_selects(word, &row, names)) return index;
    }
    return -1;
}

static void append_choices(name_range names)
{
    catalogue_row row;
    for (int index = 0; read_catalogue(index, &row); index++) {
        for (int which = names.first; which <= names.last; which++) {
            const char *name = name_row(&row, which);
            const bool repeats =
                which > names.first && strcmp(name, name_row(&row, which - 1)) == 0;
            if (!repeats && first_selected(name, names) == index)
                set_message("%s %s", ndcl_last_error(), name);
        }
    }
}

static ndcl_status check_list(const char *noun, const char *list, name_range names)
{
    for (const char *word = list; word; word = next_word(word)) {
        if (first_selected(word, names) >= 0) continue;
        set_message("there is no %s \"%.*s\"; choose from", noun, (int)strcspn(word, ","), word);
        append_choices(names);
        return NDCL_ERROR_ARGUMENT;
    }
    return NDCL_OK;
}

ndcl_status ndcl_add_builtins(ndcl_manifest *manifest, const char *types, const char *operations)
{
    TRY(blame(__func__, check_pointer("manifest", manifest)));
    TRY(check_list("type", types, type_names));
    TRY(check_list("operation", operations, operation_names));
    catalogue_row row;
    for (int index = 0; read_catalogue(index, &row); index++) {
        if (!list_selects(types, &row, type_names) ||
            !list_selects(operations, &row, operation_names))
            continue;
        TRY(add_item(manifest, row.id,
                     operations && list_selects(operations, &row, operator_names)));
        if (row.cast.target) TRY(add_to_manifest(manifest, row.cast));
    }
    return NDCL_OK;
}

static bool is_passed_over(const listed_signature *item, const device_traits *traits)
{
    const library_programs *library = item->id.family->library;
    if (!library) return false;
    return !traits->has_blas || !(item->is_demanded || library->is_favoured(item->id, traits));
}

// The listed programs come first, since they are the likeliest to be called for.
static ndcl_status add_needed(const ndcl_manifest *listed, const device_traits *traits,
                              ndcl_manifest *complete)
{
    for (int i = 0; i < listed->count; i++) {
        const listed_signature *item = &listed->items[i];
        signature id = item->id;
        if (is_passed_over(item, traits)) id = id.family->library->substitute(id);
        id.wide = traits->always_wide && has_wide_twin(id, traits);
        if (traits->has_fp64 || !needs_fp64(id)) TRY(add_item(complete, id, item->is_demanded));
    }
    for (int i = 0; i < complete->count; i++) {
        const signature_list needed = list_needed(complete->items[i].id, traits);
        for (int j = 0; j < needed.count; j++)
            TRY(add_to_manifest(complete, needed.ids[j]));
    }
    return NDCL_OK;
}

ndcl_status complete_manifest(const ndcl_manifest *listed, const device_traits *traits,
                              ndcl_manifest **complete)
{
    TRY(ndcl_create_manifest(complete));
    const ndcl_status status = add_needed(listed, traits, *complete);
    if (status) ndcl_destroy_manifest(*complete);
    return status;
}
