# `cpack` makes a .deb and a tarball, or on other systems a zip file, each of all that `cmake --install` puts in place.
set(CPACK_GENERATOR DEB TGZ)
if(WIN32 OR APPLE)
    set(CPACK_GENERATOR ZIP)
endif()
set(CPACK_PACKAGE_FILE_NAME ndcl-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION "The shared and static libraries, their headers, and the command.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The ndcl project")
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, libclblast1")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# CPack could write this file, but would warn that the command's module has no soname.
get_target_property(soversion ndcl SOVERSION)
file(CONFIGURE OUTPUT shlibs CONTENT "libndcl ${soversion} ndcl (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_BINARY_DIR}/shlibs)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

include(CPack)
