# Writes each of FILES into OUTPUT as a C array named after it: copy_gpu.cl becomes cl_copy_gpu.
# Arrays rather than string literals, which C11 limits to 4095 characters.
set(code "#include \"source/embedded.h\"\n")
foreach(path IN LISTS FILES)
    get_filename_component(file ${path} NAME)
    get_filename_component(stem ${path} NAME_WE)
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND code "const embedded_file cl_${stem} = {\"${file}\", (const char[]){${bytes}0}};\n")
endforeach()
file(WRITE ${OUTPUT} "${code}")
