// The text file that lists signatures. docs/cache.md describes its format.
#pragma once

#include <ndcl.h>

// `listing` is the text of a user's kernel, in whole lines, or null.
typedef ndcl_status signature_visitor(const char *name, const char *listing, void *context);

// Stops at the visitor's first failure, and puts the file and line before its message. If there is
// a `preview`, that sees all signatures first.
ndcl_status read_manifest_file(const char *path, signature_visitor *preview,
                               signature_visitor *visit, void *context);

// Fails unless signatures can be recorded in this file. Creates it if need be.
ndcl_status begin_manifest_file(const char *path);

// Inserts a name in alphabetical order, unless it is there, and changes no other line. Several
// processes may record into one file.
ndcl_status record_signature(const char *path, const char *name, const char *listing);
