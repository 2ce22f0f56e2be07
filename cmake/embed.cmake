# Files compiled into a target. Editing, adding or removing one configures the build again.

# Sets `literal` to a C string that holds the bytes given in hexadecimal.
function(tela_c_string hex)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  set(literal "\"${escaped}\"" PARENT_SCOPE)
endfunction()

function(tela_add_generated_source target name content)
  set(source ${PROJECT_BINARY_DIR}/embedded/${name}.c)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT "@content@")
  target_sources(${target} PRIVATE ${source})
endfunction()

# Defines `const char NAME[]`.
function(tela_embed_text target name text)
  string(HEX "${text}" hex)
  tela_c_string("${hex}")
  tela_add_generated_source(${target} ${name} "const char ${name}[] = ${literal};\n")
endfunction()

# Defines `const embedded_file TABLE[]` of the files that match the pattern; see assets/embedded.h.
function(tela_embed target table pattern)
  file(GLOB files CONFIGURE_DEPENDS ${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(content "#include \"assets/embedded.h\"\n\nconst embedded_file ${table}[] = {\n")
  foreach(file IN LISTS files)
    cmake_path(GET file STEM LAST_ONLY name)
    file(SIZE ${file} size)
    file(READ ${file} hex HEX)
    tela_c_string("${hex}")
    string(APPEND content "    {\"${name}\", ${literal}, ${size}},\n")
  endforeach()
  tela_add_generated_source(${target} ${table} "${content}    {0},\n};\n")
endfunction()
