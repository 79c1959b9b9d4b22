// The reader of manifests, and recording into a file that is already there.
#include "fuzz/target.h"
#include "store/manifest_file.h"

#include <ndcl_cache.h>
#include <string.h>

const blob samples[] = {
    SAMPLE("ndcl manifest 1"),
    SAMPLE("ndcl manifest 1\ncast.f32.i16\ncopy.w4\nreverse.w2.wide\nscan.max.u8\n"),
    SAMPLE("\xef\xbb\xbf# Notes\r\n\r\n ndcl manifest 1 \r\n\tturn.w8 # Why\r\nreduce.sum.c64"),
    SAMPLE("ndcl manifest 1\nmap.twice.058765d2ad7d8250.f32\n| declaration: twice(inout T u)\n"
           "| preamble: #define TWO 2\n| body: u *=\r\n# Why.\n|body:   TWO;\nturn.w1\n"),
    {0},
};

#define RECORDED "reverse.w4"

static ndcl_status read_input(ndcl_manifest **manifest)
{
    REQUIRE(!ndcl_create_manifest(manifest));
    return ndcl_add_manifest_file(*manifest, "input");
}

static bool lists(const ndcl_manifest *manifest, const char *name)
{
    for (int i = 0; i < ndcl_count_signatures(manifest); i++) {
        if (strcmp(ndcl_signature_at(manifest, i), name) == 0) return true;
    }
    return false;
}

static void require_recording_to_add_one_name(const ndcl_manifest *before)
{
    ndcl_manifest *after;
    REQUIRE(!record_signature("input", RECORDED, NULL));
    REQUIRE(!read_input(&after) && lists(after, RECORDED));
    const int count = ndcl_count_signatures(before);
    REQUIRE(ndcl_count_signatures(after) == count + !lists(before, RECORDED));
    for (int i = 0; i < count; i++)
        REQUIRE(lists(after, ndcl_signature_at(before, i)));
    ndcl_destroy_manifest(after);
}

bool try_input(blob bytes)
{
    ndcl_manifest *manifest;
    write_input(bytes);
    const bool is_accepted = !read_input(&manifest);
    if (is_accepted) {
        require_recording_to_add_one_name(manifest);
    } else {
        REQUIRE(strstr(ndcl_last_error(), "input") && ndcl_count_signatures(manifest) == 0);
        record_signature("input", RECORDED, NULL); // It keeps lines that it does not know.
    }
    ndcl_destroy_manifest(manifest);
    return is_accepted;
}
