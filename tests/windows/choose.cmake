# Which of the other folders' tests are built for Windows. docs/devices.md gives the reasons.
target_compile_options(test_support PUBLIC
                       -include ${CMAKE_CURRENT_SOURCE_DIR}/support/windows/prelude.h)
list(FILTER programs EXCLUDE REGEX "^(doctor|faults|load)/")
list(REMOVE_ITEM programs
     # They fork, or use signals, limits, modes or links.
     declared/test_includes.c device/test_compiler.c runtime/programs/test_exit.c
     runtime/programs/test_loader.c runtime/programs/test_shipped_cache.c
     runtime/programs/test_shipped_kernels.c runtime/test_stale.c scope/test_programs.c
     store/test_claim.c store/test_manifest_file.c store/test_store.c
     # They need other libraries, or mocks of them.
     call/test_no_allocation.c device/test_environment.c
     device/test_stand_in.c device/test_transfers.c device/test_vendors.c
     families/matmul/test_clblast.c families/matmul/test_clblast_tuning.c
     families/matmul/test_fake_clblast.c interop/test_dlpack.c runtime/memory/test_full_device.c
     runtime/programs/test_native.c
     # Wine has no callbacks for events, and does not pass a program's variables on to PoCL.
     runtime/test_contexts.c runtime/test_events.c
     # They take minutes.
     call/test_large.c declared/test_registry.c program/test_families.c scope/test_random.c
     # It compares with the host's complex functions, and MinGW's are wrong at infinity.
     families/elementwise/test_functions.c)
