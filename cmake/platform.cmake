# What differs on Windows. There NAME.windows.c takes the place of NAME.c, and a folder `windows`
# has the parts of POSIX that MinGW lacks.

function(tela_keep_platform_sources name)
  set(sources ${${name}})
  set(theirs ${sources})
  list(FILTER theirs INCLUDE REGEX "windows[./][^/]*$")
  if(WIN32)
    list(FILTER theirs EXCLUDE REGEX "/windows/[^/]*$")
    list(TRANSFORM theirs REPLACE "\\.windows\\.c$" ".c")
  endif()
  list(REMOVE_ITEM sources ${theirs})
  set(${name} ${sources} PARENT_SCOPE)
endfunction()

if(WIN32)
  add_compile_definitions(_FILE_OFFSET_BITS=64 YAML_DECLARE_STATIC CJSON_HIDE_SYMBOLS)
  add_compile_options(
    -Wa,-muse-unaligned-vector-move # gcc spills AVX registers to a stack that it has not aligned
    -Wno-format                     # it takes our formats for Microsoft's, which lack %zu
    -Wno-float-conversion)          # which MinGW's own isfinite sets off
  add_link_options(-static LINKER:--stack,8388608)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
  include_directories(SYSTEM accel/host/windows)
endif()
