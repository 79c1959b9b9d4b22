target_sources(load.endurance PRIVATE mixed.c)
target_sources(load.threads PRIVATE mixed.c)
target_link_options(load.threads PRIVATE LINKER:--wrap=clBuildProgram)

add_executable(compile_stall compile_stall.c)
target_link_libraries(compile_stall PRIVATE test_support)
