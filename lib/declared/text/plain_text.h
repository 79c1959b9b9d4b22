// OpenCL C as the preprocessor sees it when it looks for directives.
#ifndef NDCL_DECLARED_TEXT_PLAIN_TEXT_H
#define NDCL_DECLARED_TEXT_PLAIN_TEXT_H

// Spells out trigraphs, ends each line with "\n", joins continued lines, and makes each comment a
// space. The text can only get shorter.
void make_plain(char *text);

#endif
