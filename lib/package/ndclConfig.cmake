# find_package(ndcl) gives the library ndcl::ndcl, the command ndcl::command, and ndcl_precompile.
include(${CMAKE_CURRENT_LIST_DIR}/ndclTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/ndclPrecompile.cmake)
