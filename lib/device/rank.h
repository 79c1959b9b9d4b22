// This process's place among those that a cluster's launcher started on the same host.
#pragma once

#include <ndcl.h>

// From the launcher's environment variables, so that no MPI library is needed. 0 if none is set.
ndcl_status read_local_rank(int *rank);
