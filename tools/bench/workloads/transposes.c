// Reads a file of transpositions.
#include "bench/workloads/catalogue.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const group transposes = {"transposes", "transposes.median", "transposes.worst"};
static const char blanks[] = " \t\r\n";

enum { LONGEST_LINE = 4096 };

// Reads numbers joined by commas, and the blanks after them. Returns how many, or 0 for a bad list.
static int parse_list(char **text, int64_t numbers[NDCL_MAX_RANK])
{
    for (int count = 0; count < NDCL_MAX_RANK && isdigit((unsigned char)**text); ++*text) {
        numbers[count++] = strtoll(*text, text, 10);
        if (**text == ',') continue;
        *text += strspn(*text, blanks);
        return count;
    }
    return 0;
}

// Returns what is wrong with the line, or null.
static const char *parse_transpose(char *text, workload *work)
{
    int64_t order[NDCL_MAX_RANK];
    const int rank = parse_list(&text, work->shape.length);
    if (!rank || parse_list(&text, order) != rank || (*text && *text != '#'))
        return "expected a shape and an order of its axes, such as \"384,64,2144 1,0,2\"";

    work->shape.rank = work->order.count = rank;
    axis_set seen = 0;
    int64_t room = INT64_MAX / 16;
    for (int axis = 0; axis < rank; axis++) {
        if (!work->shape.length[axis]) return "the array is empty";
        room /= work->shape.length[axis];
        if (!room) return "the array's size overflows";
        if (order[axis] >= rank || seen & AXIS(order[axis]))
            return "the order must name each axis once, counting from 0";
        seen |= AXIS(order[axis]);
        work->order.axis[axis] = (int32_t)order[axis];
    }
    return NULL;
}

// Whatever does not fit is dropped. That is a comment, or leaves a line that is refused.
static bool read_line(FILE *file, char line[LONGEST_LINE])
{
    if (!fgets(line, LONGEST_LINE, file)) return false;
    for (int next = strchr(line, '\n') ? '\n' : 0; next != '\n' && next != EOF;)
        next = fgetc(file);
    return true;
}

static exit_status read_transposes(workload_list *list, FILE *file, const char *path)
{
    char line[LONGEST_LINE];
    int cases = 0;
    for (int number = 1; read_line(file, line); number++) {
        char *text = line + strspn(line, blanks);
        if (!*text || *text == '#') continue;

        workload work = {.job = &copy_job, .type = NDCL_F32, .group = &transposes};
        const char *fault = parse_transpose(text, &work);
        if (fault) return FAIL(FAILED, "%s:%d: %s", path, number, fault);
        snprintf(work.name, sizeof work.name, "%s.%02d", transposes.name, ++cases);
        TRY(add_workload(list, &work));
    }
    if (ferror(file)) return FAIL(FAILED, "cannot read %s: %s", path, strerror(errno));
    return cases ? SUCCEEDED : FAIL(FAILED, "%s lists no transpositions", path);
}

exit_status add_transposes(workload_list *list, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file) return FAIL(FAILED, "cannot open %s: %s", path, strerror(errno));
    const exit_status status = read_transposes(list, file, path);
    fclose(file);
    return status;
}
