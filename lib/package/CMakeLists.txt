# What `cmake --install` puts in place: the library, its headers, the command and the CMake package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
include(ndclPrecompile.cmake)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)
install(TARGETS ndcl EXPORT ndcl INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

if(NDCL_BUILD_TOOLS)
    file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(ndcl_command PROPERTIES EXPORT_NAME command
                                                  INSTALL_RPATH $ORIGIN/${libraries})
    add_executable(ndcl::command ALIAS ndcl_command)
    install(TARGETS ndcl_command EXPORT ndcl)
endif()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/ndcl)
write_basic_package_version_file(ndclConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT ndcl NAMESPACE ndcl:: FILE ndclTargets.cmake DESTINATION ${package})
install(FILES ndclConfig.cmake ndclPrecompile.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/ndclConfigVersion.cmake DESTINATION ${package})
