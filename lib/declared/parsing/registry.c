#include "declared/parsing/registry.h"

#include "base/lines.h"
#include "base/status.h"
#include "program/text.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

// Kernels are never removed, so signatures may point to them. They form a tree in which each bit of
// a digest chooses the next branch. Digests are as good as random, so it needs no balancing.
static ndcl_kernel *registry;
static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;

// Where such a kernel is, or else belongs. A null listing matches any. The caller holds the lock.
static ndcl_kernel **find_place(const program_family *family, uint64_t digest, const char *listing)
{
    ndcl_kernel **place = &registry;
    for (uint64_t turns = digest; *place; place = &(*place)->branches[turns & 1], turns >>= 1) {
        const ndcl_kernel *known = *place;
        if (known->digest == digest && known->texts.family == family &&
            (!listing || strcmp(known->listing, listing) == 0))
            break;
    }
    return place;
}

// Editors and version control change how lines end, which must not change a kernel's digest.
static int trimmed_length(const char *text, size_t length)
{
    while (length > 0 && strchr(" \t\r\n", text[length - 1]))
        length--;
    return (int)length;
}

// A listing has each line of each part, after the part's name and a colon.
static ndcl_status make_listing(const kernel_texts *texts, char **listing)
{
    text_buffer buffer;
    TRY(begin_text(&buffer));
    for (int part = 0; part < PART_COUNT; part++) {
        const char *line = texts->part[part] ? texts->part[part] : "";
        for (const char *end = line + trimmed_length(line, strlen(line)); line < end;
             line = next_line(line)) {
            const int length = trimmed_length(line, strcspn(line, "\n"));
            fprintf(buffer.out, "%s:%s%.*s\n", part_names[part], length ? " " : "", length, line);
        }
    }
    return end_text(&buffer, listing);
}

static void free_parts(const kernel_texts *texts)
{
    for (int part = 0; part < PART_COUNT; part++)
        free((char *)texts->part[part]);
}

// Takes the lines of one part from the start of a listing.
static ndcl_status read_part(const char **listing, const char *name, char **text)
{
    text_buffer buffer;
    TRY(begin_text(&buffer));
    const size_t length = strlen(name);
    const char *line = *listing;
    for (; strncmp(line, name, length) == 0 && line[length] == ':'; line = next_line(line)) {
        const char *rest = line + length + 1 + (line[length + 1] == ' ');
        fprintf(buffer.out, "%s%.*s", line == *listing ? "" : "\n", (int)strcspn(rest, "\n"), rest);
    }
    *listing = line;
    return end_text(&buffer, text);
}

// The caller frees the parts, after a failure too.
static ndcl_status read_listing(const char *listing, kernel_texts *texts)
{
    for (int part = 0; part < PART_COUNT; part++) {
        char *text;
        TRY(read_part(&listing, part_names[part], &text));
        texts->part[part] = text;
    }
    if (!*listing) return NDCL_OK;
    return FAIL(NDCL_ERROR_FILE, "a kernel's text has no place for the line \"%.*s\"",
                (int)strcspn(listing, "\n"), listing);
}

void destroy_kernel(ndcl_kernel *kernel)
{
    free_parts(&kernel->texts);
    free(kernel->listing);
    free(kernel);
}

static ndcl_status check_sizes(const kernel_texts *texts)
{
    for (int part = 0; part < PART_COUNT; part++) {
        const size_t limit = part == PART_DECLARATION ? NDCL_MAX_DECLARATION : NDCL_MAX_SOURCE;
        if (texts->part[part] && strnlen(texts->part[part], limit + 1) > limit)
            return FAIL(NDCL_ERROR_ARGUMENT, "the %s is longer than the limit of %zu bytes",
                        part_names[part], limit);
    }
    return NDCL_OK;
}

// The texts are read back from the listing, so the API and manifests give the same program. It
// takes over the listing, even if it fails.
static ndcl_status create_listed(const program_family *family, char *listing, uint64_t digest,
                                 ndcl_kernel **created)
{
    ndcl_kernel *kernel = malloc(sizeof *kernel);
    kernel_texts copied = {.family = family};
    ndcl_status status = kernel ? NDCL_OK : OUT_OF_HOST_MEMORY();
    if (!status) status = read_listing(listing, &copied);
    if (!status) status = compose_kernel(kernel, &copied);
    if (status) {
        free_parts(&copied);
        free(listing);
        free(kernel);
        return status;
    }
    kernel->listing = listing;
    kernel->digest = digest;
    *created = kernel;
    return NDCL_OK;
}

static ndcl_status list_texts(const kernel_texts *texts, char **listing, uint64_t *digest)
{
    TRY(check_sizes(texts));
    TRY(make_listing(texts, listing));
    *digest = XXH3_64bits(*listing, strlen(*listing));
    return NDCL_OK;
}

ndcl_status create_kernel(const kernel_texts *texts, ndcl_kernel **created)
{
    char *listing;
    uint64_t digest;
    TRY(list_texts(texts, &listing, &digest));
    return create_listed(texts->family, listing, digest, created);
}

const ndcl_kernel *find_twin(const ndcl_kernel *kernel)
{
    pthread_mutex_lock(&registry_lock);
    const ndcl_kernel *twin = *find_place(kernel->texts.family, kernel->digest, kernel->listing);
    pthread_mutex_unlock(&registry_lock);
    return twin;
}

ndcl_status define_kernel(const kernel_texts *texts, const ndcl_kernel **kernel)
{
    char *listing;
    uint64_t digest;
    TRY(list_texts(texts, &listing, &digest));
    pthread_mutex_lock(&registry_lock);
    ndcl_kernel **place = find_place(texts->family, digest, listing);
    ndcl_status status = NDCL_OK;
    if (*place)
        free(listing);
    else
        status = create_listed(texts->family, listing, digest, place);
    if (!status) *kernel = *place;
    pthread_mutex_unlock(&registry_lock);
    return status;
}

const char *parse_bound_types(const ndcl_kernel *kernel, const char *list, char separator,
                              signature *id)
{
    int types[MAX_GENERICS];
    for (int generic = 0; generic < kernel->declared.generic_count; generic++) {
        char name[8];
        if (generic > 0 && *list++ != separator) return NULL;
        const size_t length = strcspn(list, (char[]){separator, '\0'});
        snprintf(name, sizeof name, "%.*s", (int)length, list);
        if (!(types[generic] = (int)ndcl_type_named(name))) return NULL;
        list += length;
    }
    *id = kernel_signature(kernel, types);
    return list;
}

static bool names_kernel(const char *name, const ndcl_kernel *kernel, signature *id)
{
    const signature_name stem = name_kernel(kernel);
    if (strncmp(name, stem.text, strlen(stem.text)) != 0) return false;
    name += strlen(stem.text);
    if (kernel->declared.generic_count && *name++ != '.') return false;

    const char *rest = parse_bound_types(kernel, name, '.', id);
    if (!rest) return false;
    id->wide = strcmp(rest, ".wide") == 0;
    return id->wide || !*rest;
}

bool parse_kernel_signature(const program_family *family, const char *name, signature *id)
{
    // The digest is the third word, as in "map.mix.0123456789abcdef.f32".
    const char *dot = strchr(strchr(name, '.') + 1, '.');
    if (!dot) return false;

    pthread_mutex_lock(&registry_lock);
    const ndcl_kernel *kernel = *find_place(family, strtoull(dot + 1, NULL, 16), NULL);
    pthread_mutex_unlock(&registry_lock);
    return kernel && names_kernel(name, kernel, id);
}

ndcl_status define_listed_kernel(const program_family *family, const char *name,
                                 const char *listing)
{
    kernel_texts texts = {.family = family};
    const ndcl_kernel *kernel;
    ndcl_status status = read_listing(listing, &texts);
    if (!status) status = define_kernel(&texts, &kernel);
    free_parts(&texts);
    TRY(status);

    const signature_name stem = name_kernel(kernel);
    if (strncmp(name, stem.text, strlen(stem.text)) == 0) return NDCL_OK;
    return FAIL(NDCL_ERROR_FILE, "the text under %s was changed; it is now that of %s", name,
                stem.text);
}
