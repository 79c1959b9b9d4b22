#include "doctor/findings.h"

#include "support/harness.h"

#include <string.h>

static char text[1 << 16];
static report findings;

report *new_findings(void)
{
    if (findings.out) fclose(findings.out);
    memset(text, 0, sizeof text);
    findings = (report){fmemopen(text, sizeof text - 1, "w"), 0};
    assert_non_null(findings.out);
    return &findings;
}

bool was_found(const char *words)
{
    return strstr(text, words);
}

void expect_findings(int problems, const char *words)
{
    if (findings.problems != problems || !was_found(words))
        fail_case("expected %d problems and \"%s\" in:\n%s", problems, words, text);
}
