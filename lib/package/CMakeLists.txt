# What `cmake --install` puts in place: the libraries, their headers, the command, the manual, and
# the files by which CMake and pkg-config find them.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
include(ndclPrecompile.cmake)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/ndcl)
install(TARGETS ndcl EXPORT ndcl INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS ndcl_static EXPORT ndcl_static INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

if(NDCL_BUILD_TOOLS)
    file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set(origin $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
    set_target_properties(ndcl_command PROPERTIES EXPORT_NAME command
                                                  INSTALL_RPATH ${origin}/${libraries}/ndcl)
    set_target_properties(ndcl_commands PROPERTIES INSTALL_RPATH ${origin}/..)
    add_executable(ndcl::command ALIAS ndcl_command)
    install(TARGETS ndcl_command EXPORT ndcl)
    install(TARGETS ndcl_commands DESTINATION
            $<IF:$<PLATFORM_ID:Windows>,${CMAKE_INSTALL_BINDIR},${CMAKE_INSTALL_LIBDIR}/ndcl>)

    set(share ${PROJECT_SOURCE_DIR}/tools/cli/share)
    set(data ${CMAKE_INSTALL_DATAROOTDIR})
    install(FILES ${share}/ndcl.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${share}/ndcl.bash DESTINATION ${data}/bash-completion/completions RENAME ndcl)
    install(FILES ${share}/ndcl.fish DESTINATION ${data}/fish/vendor_completions.d)
    # Under /usr, Debian's zsh looks only in the second.
    foreach(directory site-functions vendor-completions)
        install(FILES ${share}/ndcl.zsh DESTINATION ${data}/zsh/${directory} RENAME _ndcl)
    endforeach()
endif()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/ndcl)
list(JOIN NDCL_PACKAGE_NAMES " " package_names)
configure_file(ndclConfig.cmake.in ndclConfig.cmake @ONLY)
write_basic_package_version_file(ndclConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT ndcl NAMESPACE ndcl:: FILE ndclTargets.cmake DESTINATION ${package})
install(EXPORT ndcl_static NAMESPACE ndcl:: FILE ndclStaticTargets.cmake DESTINATION ${package})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ndclConfig.cmake ndclPrecompile.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/ndclConfigVersion.cmake DESTINATION ${package})

# Its paths are relative, so that an installation can be moved.
file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(flags ${NDCL_PACKAGES_LDFLAGS})
if(NOT WIN32 AND NOT APPLE)
    set(flags -Wl,--push-state,--as-needed ${flags} -Wl,--pop-state -ldl)
endif()
list(JOIN flags " " package_flags)
configure_file(ndcl.pc.in ndcl.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ndcl.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
    include(archives.cmake)
endif()
