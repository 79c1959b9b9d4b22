// Stands for library.c where CLBlast's header was not found. ndcl's own kernels then do all
// products.
#include "base/status.h"
#include "families/matmul/clblast/library.h"

ndcl_status load_clblast(void)
{
    return FAIL(NDCL_ERROR_UNSUPPORTED, "ndcl was built without CLBlast");
}

ndcl_status assemble_blas_program(const physical_device *device, signature id, char **text)
{
    (void)device, (void)id;
    *text = NULL;
    return load_clblast();
}

ndcl_status record_blas_call(const physical_device *device, const blas_call *call,
                             recording *launches)
{
    (void)device, (void)call, (void)launches;
    return load_clblast();
}

ndcl_status finish_blas_program(const compiler *driver, signature id, cl_program handle)
{
    (void)driver, (void)id, (void)handle;
    return load_clblast();
}
