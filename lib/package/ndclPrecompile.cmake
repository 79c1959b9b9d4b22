# ndcl_precompile(<name> MANIFEST <file> DEVICE <selector> DESTINATION <directory> [INSTALL])
#
# Compiles a manifest's programs into a cache directory, and fails if no device matches. This is
# the target <name> of each build, with DESTINATION relative to the current binary directory. With
# INSTALL it is a step of the installation instead, with DESTINATION relative to the prefix.
function(ndcl_precompile name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "INSTALL" "MANIFEST;DEVICE;DESTINATION" "")
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "ndcl_precompile: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
    endif()
    # There is no default device: on a build machine without the GPU, that would be its CPU.
    foreach(keyword MANIFEST DEVICE DESTINATION)
        if("${arg_${keyword}}" STREQUAL "")
            message(FATAL_ERROR "ndcl_precompile: ${keyword} is required")
        endif()
    endforeach()
    if(NOT TARGET ndcl::command)
        message(FATAL_ERROR "ndcl_precompile: ndcl was built without NDCL_BUILD_TOOLS")
    endif()
    get_filename_component(manifest "${arg_MANIFEST}" ABSOLUTE)

    if(arg_INSTALL)
        install(CODE "
            get_filename_component(ndcl_cache [==[${arg_DESTINATION}]==] ABSOLUTE
                                   BASE_DIR \"\${CMAKE_INSTALL_PREFIX}/\")
            execute_process(
                COMMAND [==[$<TARGET_FILE:ndcl::command>]==] precompile
                        --manifest [==[${manifest}]==] --device [==[${arg_DEVICE}]==]
                        --cache-dir \"\$ENV{DESTDIR}\${ndcl_cache}\"
                COMMAND_ERROR_IS_FATAL ANY)")
    else()
        # It runs every time, since the driver may have changed. What is present is skipped.
        add_custom_target(${name} ALL
            COMMAND ndcl::command precompile --manifest "${manifest}" --device "${arg_DEVICE}"
                    --cache-dir "${arg_DESTINATION}"
            COMMENT "Precompiling ${arg_MANIFEST}"
            USES_TERMINAL VERBATIM)
    endif()
endfunction()
