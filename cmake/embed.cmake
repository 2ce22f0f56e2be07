# tela_embed(TARGET TABLE PATTERN [KEEP_EXTENSION] [HEADER FILE])
#
# Compiles the files that match PATTERN into TARGET as `const embedded_file TABLE[]`, each named by
# its file name, without the extension unless KEEP_EXTENSION is given. HEADER declares the type, by
# default app/embedded.h. Editing, adding or removing a file configures the build again.
function(tela_embed target table pattern)
  cmake_parse_arguments(PARSE_ARGV 3 arg KEEP_EXTENSION HEADER "")
  if(NOT arg_HEADER)
    set(arg_HEADER app/embedded.h)
  endif()
  file(GLOB files CONFIGURE_DEPENDS ${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})

  set(arrays "")
  set(entries "")
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER "file_${name}" array)
    if(NOT arg_KEEP_EXTENSION)
      cmake_path(GET file STEM LAST_ONLY name)
    endif()
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}0};\n")
    string(APPEND entries "    {\"${name}\", (const char *)${array}, sizeof ${array} - 1},\n")
  endforeach()

  set(source ${PROJECT_BINARY_DIR}/embedded/${table}.c)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "@arg_HEADER@"

@arrays@
const embedded_file @table@[] = {
@entries@    {0},
};
]])
  target_sources(${target} PRIVATE ${source})
endfunction()
