# Characters from glTF and FBX files. Assimp is loaded on demand, so nothing links against it.
option(TELA_ASSIMP "Read glTF and FBX through Assimp" ON)
if(NOT TELA_ASSIMP)
  return()
endif()

find_path(ASSIMP_INCLUDE_DIR assimp/cimport.h)
find_library(ASSIMP_LIBRARY assimp)
if(NOT ASSIMP_INCLUDE_DIR OR NOT ASSIMP_LIBRARY)
  message(STATUS "tela: leaving out glTF and FBX, which need Assimp")
  return()
endif()

# Its structs change between minor versions, so the name to load has the whole of this one.
file(REAL_PATH ${ASSIMP_LIBRARY} assimp_library)
get_filename_component(assimp_library ${assimp_library} NAME)
file(GLOB assimp_sources CONFIGURE_DEPENDS app/formats/character/assimp/*.c)
target_sources(tela_io PRIVATE ${assimp_sources})
target_include_directories(tela_io SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIR})
target_link_libraries(tela_io PUBLIC ${CMAKE_DL_LIBS})
target_compile_definitions(tela_io PUBLIC TELA_ASSIMP_LIBRARY="${assimp_library}")
