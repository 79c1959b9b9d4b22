// ndcl source: a program's text, or the signatures that have one.
#include "cli/commands.h"
#include "cli/programs/selection.h"

#include <stdlib.h>

static exit_status print_text(const ndcl_manifest *manifest, const ndcl_source_options *target)
{
    size_t length;
    const ndcl_status status = ndcl_format_source(manifest, 0, NULL, 0, &length, target);
    if (status)
        return FAIL(status == NDCL_ERROR_ARGUMENT ? WRONG_CALL : FAILED, "%s", ndcl_last_error());

    char *text = malloc(length + 1);
    if (!text) return OUT_OF_MEMORY();
    const exit_status made =
        checked(ndcl_format_source(manifest, 0, text, length + 1, NULL, target));
    if (!made) fputs(text, stdout);
    free(text);
    return made;
}

static exit_status print_source(const command_line *line, ndcl_source_options target,
                                const ndcl_manifest *manifest)
{
    if (!target.vendor) TRY(checked(ndcl_open(&line->open, &target.device)));
    const exit_status status = print_text(manifest, &target);
    ndcl_close(target.device);
    return status;
}

// Whether a program needs fp64 is the same on every device.
static bool needs_fp64(const ndcl_manifest *manifest, int index)
{
    const ndcl_source_options target = {sizeof target, .vendor = "intel", .without_fp64 = true};
    return ndcl_format_source(manifest, index, NULL, 0, NULL, &target) == NDCL_ERROR_UNSUPPORTED;
}

static exit_status list_signatures(const command_line *line, const selection *wanted,
                                   bool without_fp64, ndcl_manifest *manifest)
{
    TRY(select_programs(wanted, line, manifest));
    for (int i = 0; i < ndcl_count_signatures(manifest); i++) {
        if (!without_fp64 || !needs_fp64(manifest, i)) puts(ndcl_signature_at(manifest, i));
    }
    return SUCCEEDED;
}

// Reading a manifest defines its kernels, whose signatures can then be named.
static exit_status define_kernels(const char *file)
{
    ndcl_manifest *recorded;
    TRY(checked(ndcl_create_manifest(&recorded)));
    const exit_status status = checked(ndcl_add_manifest_file(recorded, file));
    ndcl_destroy_manifest(recorded);
    return status;
}

static exit_status select_one(const command_line *line, const selection *wanted,
                              ndcl_manifest *manifest)
{
    if (wanted->types || wanted->operations)
        return FAIL(WRONG_CALL, "--types and --ops go with --list");
    if (line->count != 1) return FAIL(WRONG_CALL, "give one signature; --list shows them");
    if (wanted->file) TRY(define_kernels(wanted->file));
    return select_programs(&(selection){0}, line, manifest);
}

static exit_status source(int argc, char **argv)
{
    selection wanted = {0};
    ndcl_source_options target = {.size = sizeof target};
    bool lists = false, without_fp64 = false;
    const command_option options[] = {{"vendor", .value = &target.vendor},
                                      {"no-fp64", .flag = &without_fp64},
                                      {"manifest", .value = &wanted.file},
                                      {"list", .flag = &lists},
                                      {"types", .value = &wanted.types},
                                      {"ops", .value = &wanted.operations},
                                      {0}};
    command_line line;
    TRY(parse_command_line(argc, argv, options, &line));
    if (target.vendor && line.open.device)
        return FAIL(WRONG_CALL, "give --vendor or --device, not both");
    target.without_fp64 = without_fp64;

    ndcl_manifest *manifest;
    TRY(checked(ndcl_create_manifest(&manifest)));
    exit_status status = lists ? list_signatures(&line, &wanted, without_fp64, manifest)
                               : select_one(&line, &wanted, manifest);
    if (!status && !lists) status = print_source(&line, target, manifest);
    ndcl_destroy_manifest(manifest);
    return status;
}

const command source_command = {
    .name = "source",
    .synopsis = "[--vendor NAME] [--no-fp64] [--manifest FILE] SIGNATURE | --list",
    .summary = "Print the OpenCL C text of a program",
    .details = "  --vendor NAME     for a GPU that need not be here: amd, intel or nvidia\n"
               "  --no-fp64         for a device without fp64\n"
               "  --manifest FILE   where your own kernels are, as NDCL_RECORD wrote them\n"
               "  --list            print the signatures: the manifest's, or the built-in ones\n"
               "  --types LIST      list the operations on these types, such as f32,f64\n"
               "  --ops LIST        list these families or operators, such as reverse or sum\n",
    .run = source,
};
