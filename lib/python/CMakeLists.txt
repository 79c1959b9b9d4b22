# What pip builds and installs, through pyproject.toml: the extension, and beside it in the package
# the library and the command. Nothing else includes this file.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.SABIModule)

file(GLOB sources CONFIGURE_DEPENDS extension/*.c)
python_add_library(_core MODULE USE_SABI 3.11 WITH_SOABI ${sources})
target_include_directories(_core PRIVATE ..)
target_link_libraries(_core PRIVATE ndcl::ndcl)
# Python's tables of slots hold functions as void pointers, which ISO C does not allow.
target_compile_options(_core PRIVATE -Wno-pedantic ${small_call_options})
target_link_options(_core PRIVATE ${small_call_options})

# A wheel cannot ask for system packages, and cannot hold symbolic links.
target_compile_definitions(ndcl_internal PRIVATE XXH_INLINE_ALL)
set_property(TARGET ndcl PROPERTY VERSION)
set_property(TARGET ndcl PROPERTY SOVERSION)

set(origin $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
set_target_properties(_core PROPERTIES C_VISIBILITY_PRESET hidden)
set_target_properties(_core ndcl_command ndcl_commands PROPERTIES INSTALL_RPATH ${origin})
install(TARGETS _core ndcl ndcl_command ndcl_commands DESTINATION ndcl)
