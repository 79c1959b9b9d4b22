set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS injector.c)
file(STRINGS injector.c wrappers REGEX "^[A-Z]+\\(")
list(TRANSFORM wrappers REPLACE "^[A-Z]+\\(([A-Za-z_]+).*" "LINKER:--wrap=\\1")
target_sources(load.injection PRIVATE injector.c sweep.c)
target_link_options(load.injection PRIVATE ${wrappers})

target_sources(load.threads PRIVATE mixed.c)
target_link_options(load.threads PRIVATE LINKER:--wrap=clBuildProgram)
target_sources(load.endurance PRIVATE mixed.c)
