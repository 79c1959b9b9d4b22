#include "store/manifest_file.h"

#include "base/lines.h"
#include "base/status.h"
#include "program/text.h"
#include "store/claim.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TITLE "ndcl manifest "
#define HEADING TITLE "1"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// Far above any real manifest, to refuse other files before they cost time.
enum { LARGEST_MANIFEST_MIB = 64, MOST_SIGNATURES = 16384 };

typedef struct {
    const char *start, *end; // Of this line's text, and where the next line begins.
    int number;
    char text[128]; // Without comment or surrounding space. A longer one is cut.
} line;

// Skips blank lines and comments. Returns false at the end of the file.
static bool read_line(line *at)
{
    while (*at->end) {
        const char *start = at->end + strspn(at->end, " \t");
        size_t length = strcspn(start, "#\n");
        while (length > 0 && strchr(" \t\r", start[length - 1]))
            length--;
        at->start = start;
        at->end = next_line(start);
        at->number++;
        if (length >= sizeof at->text) length = sizeof at->text - 1;
        memcpy(at->text, start, length);
        at->text[length] = '\0';
        if (length > 0) return true;
    }
    return false;
}

// Such lines hold the text of the kernel that is named above them.
static bool is_kernel_text(const line *at)
{
    return at->text[0] == '|';
}

static ndcl_status read_heading(const char *path, blob file, line *at)
{
    *at = (line){.end = file.data};
    if (strncmp(at->end, BYTE_ORDER_MARK, 3) == 0) at->end += 3;
    if (strlen(file.data) != file.size || !read_line(at) ||
        strncmp(at->text, TITLE, strlen(TITLE)) != 0)
        return FAIL(NDCL_ERROR_FILE, "%s is not a manifest: text that begins with \"%s\"", path,
                    HEADING);
    if (strcmp(at->text, HEADING) != 0)
        return FAIL(NDCL_ERROR_UNSUPPORTED, "%s begins with \"%s\", and ndcl %s reads only \"%s\"",
                    path, at->text, NDCL_VERSION, HEADING);
    return NDCL_OK;
}

static ndcl_status check_room(const char *path, line at, int added)
{
    for (int count = added; read_line(&at);) {
        if ((count += !is_kernel_text(&at)) > MOST_SIGNATURES)
            return FAIL(NDCL_ERROR_FILE, "%s: a manifest's limit is %d signatures", path,
                        MOST_SIGNATURES);
    }
    return NDCL_OK;
}

static ndcl_status check_size(const char *path, int64_t bytes)
{
    if (bytes <= LARGEST_MANIFEST_MIB << 20) return NDCL_OK;
    return FAIL(NDCL_ERROR_FILE, "%s is too large: a manifest's limit is %d MiB", path,
                LARGEST_MANIFEST_MIB);
}

static ndcl_status read_small_file(const char *path, bool may_be_absent, blob *file)
{
    file_facts facts;
    os_examine(path, &facts);
    TRY(check_size(path, facts.size));
    const int error = os_read_file(path, file);
    if (!error || (error == ENOENT && may_be_absent)) return NDCL_OK;
    return FAIL(NDCL_ERROR_FILE, "cannot read %s: %s", path, strerror(error));
}

// Takes the lines of kernel text that follow, without their marks. Leaves null if there are none.
static ndcl_status take_listing(line *at, char **listing)
{
    line last = *at;
    for (line next = *at; read_line(&next) && is_kernel_text(&next);)
        last = next;
    *listing = NULL;
    if (last.end == at->end) return NDCL_OK;

    char *end = *listing = malloc((size_t)(last.end - at->end) + 1);
    if (!end) return OUT_OF_HOST_MEMORY();
    while (at->end < last.end && read_line(at)) {
        const char *text = at->start + 1 + (at->start[1] == ' ');
        const size_t length = (size_t)(at->end - text);
        memcpy(end, text, length);
        end += length;
    }
    *end = '\0';
    return NDCL_OK;
}

static ndcl_status visit_all(const char *path, line at, signature_visitor *visit, void *context)
{
    ndcl_status status = NDCL_OK;
    while (!status && read_line(&at)) {
        const line named = at;
        char *listing;
        status = take_listing(&at, &listing);
        if (!status) status = visit(named.text, listing, context);
        if (status) set_message("%s:%d: %s", path, named.number, ndcl_last_error());
        free(listing);
    }
    return status;
}

ndcl_status read_manifest_file(const char *path, signature_visitor *preview,
                               signature_visitor *visit, void *context)
{
    blob file;
    TRY(read_small_file(path, false, &file));

    line at;
    ndcl_status status = read_heading(path, file, &at);
    if (!status) status = check_room(path, at, 0);
    if (!status && preview) status = visit_all(path, at, preview, context);
    if (!status) status = visit_all(path, at, visit, context);
    free(file.data);
    return status;
}

// Finds a name as recording writes it, without the cost of reading each line.
static bool has_bare_line(const char *text, const char *name)
{
    for (const char *at = text; (at = strstr(at, name)); at++) {
        if (at[-1] == '\n' && strchr("\r\n", at[strlen(name)])) return true;
    }
    return false;
}

// Just after the last signature that sorts before `name`, and its text. Null if `name` is there.
static const char *place_for(const char *name, line at)
{
    if (has_bare_line(at.end, name)) return NULL;
    const char *place = at.end;
    for (bool sorts_before = true; read_line(&at);) {
        if (strcmp(at.text, name) == 0) return NULL;
        if (!is_kernel_text(&at)) sorts_before = strcmp(at.text, name) < 0;
        if (sorts_before) place = at.end;
    }
    return place;
}

typedef struct {
    const char *name, *listing;
} manifest_item;

static ndcl_status insert_item(const char *text, const char *place, manifest_item item,
                               blob *revised)
{
    const char *newline = strstr(text, "\r\n") ? "\r\n" : "\n";
    text_buffer buffer;
    TRY(begin_text(&buffer));
    fprintf(buffer.out, "%.*s%s", (int)(place - text), text, place[-1] == '\n' ? "" : newline);
    if (item.name) fprintf(buffer.out, "%s%s", item.name, newline);
    for (const char *rest = item.listing; rest && *rest; rest = next_line(rest))
        fprintf(buffer.out, "| %.*s%s", (int)strcspn(rest, "\n"), rest, newline);
    fputs(place, buffer.out);

    char *whole;
    TRY(end_text(&buffer, &whole));
    *revised = (blob){whole, buffer.text.size};
    return NDCL_OK;
}

// Leaves `revised` empty if the file needs no change. A null name asks only for the heading.
static ndcl_status revise(const char *path, manifest_item item, blob *revised)
{
    *revised = (blob){0};
    blob file;
    TRY(read_small_file(path, true, &file));

    const blob old = file.size ? file : (blob){HEADING "\n", strlen(HEADING "\n")};
    line at;
    ndcl_status status = read_heading(path, old, &at);
    if (!status && (item.name || !file.size)) {
        const char *place = item.name ? place_for(item.name, at) : at.end;
        if (place) status = check_room(path, at, 1);
        if (place && !status) status = insert_item(old.data, place, item, revised);
    }
    free(file.data);
    return status;
}

static ndcl_status revise_and_write(const char *path, manifest_item item)
{
    blob revised;
    TRY(revise(path, item, &revised));
    const ndcl_status status = check_size(path, (int64_t)revised.size);
    const int error = revised.data && !status ? os_replace_file(path, revised) : 0;
    free(revised.data);
    TRY(status);
    return error ? FAIL(NDCL_ERROR_FILE, "cannot write %s: %s", path, strerror(error)) : NDCL_OK;
}

ndcl_status record_signature(const char *path, const char *name, const char *listing)
{
    const manifest_item item = {name, listing};
    claim turn = {.state = CLAIM_RELEASED};
    while (turn.state == CLAIM_RELEASED) {
        blob revised;
        TRY(revise(path, item, &revised));
        if (!revised.data) return NDCL_OK;
        free(revised.data);
        claim_or_wait(path, USUAL_PATIENCE, &turn);
    }
    const ndcl_status status = revise_and_write(path, item);
    release_claim(&turn);
    return status;
}

ndcl_status begin_manifest_file(const char *path)
{
    TRY(record_signature(path, NULL, NULL));
    const file_path directory = os_parent_of(path);
    if (os_may_write(directory.text)) return NDCL_OK;
    return FAIL(NDCL_ERROR_FILE, "%s is read-only", directory.text);
}
