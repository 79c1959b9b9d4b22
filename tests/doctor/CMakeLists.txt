set(cli ${PROJECT_SOURCE_DIR}/tools/cli)
add_library(doctor_parts STATIC findings.c ${cli}/command.c ${cli}/doctor/caches.c
                                ${cli}/doctor/gpus.c ${cli}/doctor/kernels.c
                                ${cli}/doctor/registry.c ${cli}/doctor/report.c)
target_include_directories(doctor_parts PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(doctor_parts PUBLIC test_support)
# cmocka has that name too.
set_source_files_properties(${cli}/command.c PROPERTIES COMPILE_DEFINITIONS print_error=note_error)

target_link_libraries(doctor.kernels PRIVATE doctor_parts)
target_link_options(doctor.kernels PRIVATE LINKER:--wrap=ndcl_download,--wrap=clEnqueueNDRangeKernel)

add_library(fake_driver MODULE fake_driver.c)
add_dependencies(doctor.setup fake_driver)
target_link_libraries(doctor.setup PRIVATE doctor_parts)
target_compile_definitions(doctor.setup PRIVATE FAKE_DRIVER="$<TARGET_FILE:fake_driver>")
