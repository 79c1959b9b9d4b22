// CLBlast's programs: gemm, gemv and dot.
#include "families/copy/family.h"
#include "families/matmul/clblast/library.h"
#include "runtime/programs/library.h"

static void list_rows(void)
{
    for (int routine = BLAS_GEMM; routine < BLAS_ROUTINES; routine++)
        list_product_rows((blas_routine)routine);
}

static signature own_program(signature id)
{
    return matmul_signature(OWN_KERNELS, id.type);
}

static void list_needs(signature id, signature_list *needed)
{
    need(needed, own_program(id));
    need_copies(needed, id.type);
}

static const library_programs library = {
    .name = "CLBlast",
    .load = load_clblast,
    .assemble = assemble_blas_program,
    .finish = finish_blas_program,
    .is_favoured = favours_blas,
    .substitute = own_program,
};

const program_family clblast_family = {
    .name = "clblast",
    .list_rows = list_rows,
    .spell = spell_product,
    .list_needed = list_needs,
    .needs_fp64 = names_fp64,
    .library = &library,
};
