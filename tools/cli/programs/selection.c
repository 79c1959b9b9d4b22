#include "cli/programs/selection.h"

exit_status select_programs(const selection *wanted, const command_line *line,
                            ndcl_manifest *manifest)
{
    ndcl_status status = NDCL_OK;
    if (wanted->types || wanted->operations || (!wanted->file && !line->count))
        status = ndcl_add_builtins(manifest, wanted->types, wanted->operations);
    for (int i = 0; i < line->count && !status; i++)
        status = ndcl_add_signature(manifest, line->operands[i]);
    if (status) return FAIL(WRONG_CALL, "%s", ndcl_last_error());
    return wanted->file ? checked(ndcl_add_manifest_file(manifest, wanted->file)) : SUCCEEDED;
}
