set(cli ${PROJECT_SOURCE_DIR}/tools/cli)
add_library(doctor_parts STATIC findings.c ${cli}/command.c ${cli}/doctor/caches.c
                                ${cli}/doctor/kernels.c ${cli}/doctor/linux/gpus.c
                                ${cli}/doctor/linux/registry.c ${cli}/doctor/report.c
                                ${cli}/doctor/setup.c)
target_link_libraries(doctor_parts PUBLIC test_support ndcl_system)
# cmocka has that name too.
set_source_files_properties(${cli}/command.c PROPERTIES COMPILE_DEFINITIONS print_error=note_error)

target_link_libraries(doctor.kernels PRIVATE doctor_parts)
target_link_options(doctor.kernels PRIVATE LINKER:--wrap=ndcl_download,--wrap=clEnqueueNDRangeKernel)

add_library(fake_driver MODULE fake_driver.c)

# A driver that was linked against a libm with a symbol version that the system's lacks.
add_library(newer_libm SHARED fake_driver.c)
set_target_properties(newer_libm PROPERTIES NO_SONAME ON)
file(CONFIGURE OUTPUT newer.map CONTENT "NEWER { *; };")
target_link_options(newer_libm PRIVATE LINKER:-soname,libm.so.6
                                       LINKER:--version-script,${CMAKE_CURRENT_BINARY_DIR}/newer.map)
add_library(demanding_driver MODULE demanding_driver.c)
target_link_libraries(demanding_driver PRIVATE newer_libm)

add_dependencies(doctor.setup fake_driver demanding_driver)
target_link_libraries(doctor.setup PRIVATE doctor_parts)
target_compile_definitions(doctor.setup PRIVATE FAKE_DRIVER="$<TARGET_FILE:fake_driver>"
                                                DEMANDING_DRIVER="$<TARGET_FILE:demanding_driver>")
