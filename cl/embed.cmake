# Writes FILES into OUTPUT as the table embedded_files. Their texts become arrays rather than
# string literals, which C11 limits to 4095 characters.
set(code "#include \"program/embedded.h\"\nconst embedded_file embedded_files[] = {\n")
foreach(path IN LISTS FILES)
    file(RELATIVE_PATH name ${CMAKE_CURRENT_LIST_DIR} ${path})
    file(READ ${path} text)
    # Includes are for the host. A program's files are joined in order instead.
    string(REPLACE "\n#include" "\n// #include" text "${text}")
    string(HEX "${text}" hex)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND code "{\"${name}\", (const char[]){${bytes}0}},\n")
endforeach()
file(WRITE ${OUTPUT} "${code}{0, 0}};\n")
