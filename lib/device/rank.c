#include "device/rank.h"

#include "base/integers.h"
#include "base/os.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 5 };

// Launchers run inside one another, and the innermost must win: under sbatch, every process that
// mpirun starts inherits SLURM_LOCALID=0.
static const char *const variables[] = {
    "LOCAL_RANK",                 // torchrun, and users' own wrappers.
    "OMPI_COMM_WORLD_LOCAL_RANK", // Open MPI.
    "MVP_COMM_WORLD_LOCAL_RANK",  // MVAPICH.
    "MV2_COMM_WORLD_LOCAL_RANK",  // MVAPICH2.
    "MPI_LOCALRANKID",            // MPICH and Intel MPI.
    "PALS_LOCAL_RANKID",          // HPE's Cray PALS.
    "JSM_NAMESPACE_LOCAL_RANK",   // IBM's jsrun.
    "FLUX_TASK_LOCAL_ID",
    "SLURM_LOCALID",
};

ndcl_status read_local_rank(int *rank)
{
    *rank = 0;
    for (int i = 0; i < COUNT_OF(variables); i++) {
        const char *value = os_variable(variables[i]);
        if (!value) continue;

        const size_t digits = strspn(value, "0123456789");
        if (value[digits] || digits > MAX_DIGITS)
            return FAIL(NDCL_ERROR_ARGUMENT, "%s is \"%.200s\", not a rank from 0 to 99999",
                        variables[i], value);
        *rank = (int)strtol(value, NULL, 10);
        break;
    }
    return NDCL_OK;
}
