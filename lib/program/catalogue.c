#include "program/catalogue.h"

#include "base/status.h"
#include "program/family.h"

#include <pthread.h>
#include <string.h>

// Tests check that neither this nor any list of needs fills up.
static catalogue_row rows[MAX_CATALOGUE_ROWS];
static int row_count;

catalogue_row *add_row(const char *family, const char *operation, int type, signature id)
{
    row_count += row_count < MAX_CATALOGUE_ROWS;
    rows[row_count - 1] = (catalogue_row){family, operation, (ndcl_type)type, id, {0}};
    return &rows[row_count - 1];
}

static void list_all_rows(void)
{
    for (const program_family *const *family = all_families; *family; family++) {
        if ((*family)->list_rows) (*family)->list_rows();
    }
}

bool read_catalogue(int index, catalogue_row *row)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_all_rows);
    if (index < row_count) *row = rows[index];
    return index < row_count;
}

// The family whose name is the first word, if users define its programs.
static const program_family *find_users_family(const char *name)
{
    for (const program_family *const *family = all_families; *family; family++) {
        const size_t length = strlen((*family)->name);
        if ((*family)->users && strncmp(name, (*family)->name, length) == 0 && name[length] == '.')
            return *family;
    }
    return NULL;
}

bool parse_signature(const char *name, signature *id)
{
    const program_family *family = find_users_family(name);
    if (family && family->users->parse(family, name, id)) return true;
    for (const program_family *const *each = all_families; *each; each++) {
        if ((*each)->parse_unlisted && (*each)->parse_unlisted(name, id)) return true;
    }

    catalogue_row row;
    for (int index = 0; read_catalogue(index, &row); index++) {
        const signature_name stem = name_signature(row.id);
        if (strncmp(name, stem.text, strlen(stem.text)) != 0) continue;
        const char *rest = name + strlen(stem.text);
        row.id.wide = !row.id.family->library && strcmp(rest, ".wide") == 0;
        if (*rest && !row.id.wide) continue;
        *id = row.id;
        return true;
    }
    return false;
}

ndcl_status define_listed(const char *name, const char *listing)
{
    const program_family *family = find_users_family(name);
    if (family) return family->users->define_listed(family, name, listing);
    return FAIL(NDCL_ERROR_FILE, "a kernel's text follows \"%s\", which has none", name);
}

static void add_once(signature_list *list, signature id)
{
    for (int i = 0; i < list->count; i++) {
        if (memcmp(&list->ids[i], &id, sizeof id) == 0) return;
    }
    if (list->count < MAX_NEEDED) list->ids[list->count++] = id;
}

void need(signature_list *list, signature id)
{
    for (int wide = 0; wide <= has_wide_twin(id, list->traits); wide++) {
        id.wide = wide;
        add_once(list, id);
    }
}

signature_list list_needed(signature id, const device_traits *traits)
{
    signature_list list = {.traits = traits};
    need(&list, id);
    id.family->list_needed(id, &list);
    return list;
}
