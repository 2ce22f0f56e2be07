# A script: writes SOURCE, which defines `const char NAME[]` as the text of the file TEXT.
include(${CMAKE_CURRENT_LIST_DIR}/embed.cmake)
file(READ ${TEXT} hex HEX)
tela_c_string("${hex}")
file(WRITE ${SOURCE} "const char ${NAME}[] = ${literal};\n")
