#include "families/matmul/clblast/tuning.h"

#include "base/types.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char portable_gemm[] = "Xgemm GEMMK=0 KREG=1 KWG=8 KWI=2 MWG=64 NWG=64 MDIMC=16 NDIMC=16 "
                             "MDIMA=32 NDIMB=32 VWM=2 VWN=2 SA=1 SB=1 STRM=1 STRN=1";

enum { MAX_TUNINGS = 11 };

typedef const char *const tunings[LAST_TYPE + 1][MAX_TUNINGS + 1];

// A work-item of Xgemm keeps a strip of the result in vector registers. Kernels that unroll over
// their work-group get small ones, and the direct kernels, which are never chosen, the smallest:
// PoCL would spend most of its time compiling those.
#define CPU_GEMM                                                                                   \
    "Xgemm GEMMK=0 KREG=1 KWG=8 KWI=1 MDIMC=1 NDIMC=1 MDIMA=1 NDIMB=1 SA=0 SB=0 STRM=0 STRN=0"
#define CPU_OTHERS                                                                                 \
    "XgemmDirect WGD=1 KWID=1 MDIMCD=1 NDIMCD=1 MDIMAD=1 NDIMBD=1 VWMD=1 VWND=1 PADA=0 PADB=0",    \
        "GemmRoutine XGEMM_MIN_INDIRECT_SIZE=0",                                                   \
        "Transpose TRA_DIM=4 TRA_WPT=4 TRA_PAD=0 TRA_SHUFFLE=0",                                   \
        "Padtranspose PADTRA_TILE=16 PADTRA_WPT=1 PADTRA_PAD=0",                                   \
        "Pad PAD_DIMX=32 PAD_DIMY=8 PAD_WPTX=1 PAD_WPTY=1",                                        \
        "Copy COPY_DIMX=32 COPY_DIMY=8 COPY_VW=1 COPY_WPT=1", "Xgemv WGS1=32 WPT1=1",              \
        "XgemvFast WGS2=4 WPT2=4 VW2=4", "XgemvFastRot WGS3=4 WPT3=4 VW3=4", "Xdot WGS1=4 WGS2=4"

static tunings on_cpu = {
    [NDCL_F32] = {(CPU_GEMM " MWG=16 NWG=4 VWM=8 VWN=4"), CPU_OTHERS},
    [NDCL_F64] = {(CPU_GEMM " MWG=8 NWG=4 VWM=4 VWN=4"), CPU_OTHERS},
    [NDCL_C64] = {(CPU_GEMM " MWG=8 NWG=4 VWM=4 VWN=4"), CPU_OTHERS},
    [NDCL_C128] = {(CPU_GEMM " MWG=4 NWG=4 VWM=4 VWN=4"), CPU_OTHERS},
};

// The fastest of some hundreds of settings on an H200. The direct kernels give up a tenth of their
// speed to compile in half the time.
static tunings on_hopper = {
    [NDCL_F32] = {("Xgemm GEMMK=0 KREG=1 KWG=32 KWI=8 MWG=128 NWG=128 MDIMC=16 NDIMC=8 MDIMA=16 "
                   "NDIMB=32 VWM=4 VWN=4 SA=1 SB=1 STRM=1 STRN=0"),
                  ("XgemmDirect WGD=32 KWID=2 MDIMCD=8 NDIMCD=16 MDIMAD=16 NDIMBD=32 VWMD=1 VWND=1 "
                   "PADA=1 PADB=1"),
                  "GemmRoutine XGEMM_MIN_INDIRECT_SIZE=960",
                  "Transpose TRA_DIM=16 TRA_WPT=4 TRA_PAD=1 TRA_SHUFFLE=0",
                  "Padtranspose PADTRA_TILE=16 PADTRA_WPT=2 PADTRA_PAD=1",
                  "Pad PAD_DIMX=32 PAD_DIMY=8 PAD_WPTX=2 PAD_WPTY=2", "Xdot WGS1=256 WGS2=1024"},
    [NDCL_F64] = {("Xgemm GEMMK=0 KREG=1 KWG=16 KWI=8 MWG=128 NWG=64 MDIMC=16 NDIMC=8 MDIMA=32 "
                   "NDIMB=64 VWM=2 VWN=1 SA=1 SB=1 STRM=1 STRN=1"),
                  ("XgemmDirect WGD=32 KWID=2 MDIMCD=8 NDIMCD=8 MDIMAD=16 NDIMBD=16 VWMD=1 VWND=1 "
                   "PADA=1 PADB=1"),
                  "GemmRoutine XGEMM_MIN_INDIRECT_SIZE=704",
                  "Transpose TRA_DIM=16 TRA_WPT=2 TRA_PAD=1 TRA_SHUFFLE=0",
                  "Padtranspose PADTRA_TILE=32 PADTRA_WPT=2 PADTRA_PAD=1",
                  "Pad PAD_DIMX=32 PAD_DIMY=8 PAD_WPTX=2 PAD_WPTY=2", "Xdot WGS1=256 WGS2=256"},
    [NDCL_C64] =
        {("Xgemm GEMMK=0 KREG=1 KWG=16 KWI=2 MWG=64 NWG=64 MDIMC=8 NDIMC=8 MDIMA=16 "
          "NDIMB=32 VWM=2 VWN=2 SA=1 SB=1 STRM=1 STRN=0"),
         ("XgemmDirect WGD=32 KWID=2 MDIMCD=16 NDIMCD=16 MDIMAD=16 NDIMBD=32 VWMD=1 VWND=1 "
          "PADA=1 PADB=1"),
         "GemmRoutine XGEMM_MIN_INDIRECT_SIZE=960",
         "Transpose TRA_DIM=8 TRA_WPT=2 TRA_PAD=1 TRA_SHUFFLE=0",
         "Padtranspose PADTRA_TILE=32 PADTRA_WPT=2 PADTRA_PAD=1",
         "Pad PAD_DIMX=32 PAD_DIMY=8 PAD_WPTX=1 PAD_WPTY=4"},
    [NDCL_C128] = {("Xgemm GEMMK=0 KREG=1 KWG=16 KWI=8 MWG=64 NWG=64 MDIMC=16 NDIMC=16 MDIMA=32 "
                    "NDIMB=64 VWM=1 VWN=1 SA=1 SB=1 STRM=1 STRN=1"),
                   ("XgemmDirect WGD=16 KWID=2 MDIMCD=16 NDIMCD=8 MDIMAD=8 NDIMBD=16 VWMD=1 VWND=1 "
                    "PADA=1 PADB=1"),
                   "GemmRoutine XGEMM_MIN_INDIRECT_SIZE=704",
                   "Transpose TRA_DIM=32 TRA_WPT=1 TRA_PAD=1 TRA_SHUFFLE=0",
                   "Padtranspose PADTRA_TILE=16 PADTRA_WPT=2 PADTRA_PAD=1",
                   "Pad PAD_DIMX=32 PAD_DIMY=8 PAD_WPTX=1 PAD_WPTY=4"},
};

const char *const *find_tunings(const physical_device *device, int type)
{
    static const char *const none[] = {NULL};
    if (device->info.kind == NDCL_DEVICE_CPU) return on_cpu[type];
    return device->traits.is_hopper ? on_hopper[type] : none;
}

void parse_tuning(const char *text, parsed_tuning *parsed)
{
    char *rest;
    snprintf(parsed->words, sizeof parsed->words, "%s", text);
    parsed->kernel = strtok_r(parsed->words, " ", &rest);
    for (parsed->count = 0; parsed->count < MAX_TUNED_PARAMETERS; parsed->count++) {
        parsed->names[parsed->count] = strtok_r(NULL, " =", &rest);
        if (!parsed->names[parsed->count]) return;
        parsed->values[parsed->count] = strtoul(strtok_r(NULL, " ", &rest), NULL, 10);
    }
}
