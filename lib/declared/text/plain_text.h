// OpenCL C as the preprocessor sees it when it looks for directives.
#pragma once

// Spells out trigraphs, ends each line with "\n", joins continued lines, and makes each comment a
// space. The text can only get shorter.
void make_plain(char *text);
