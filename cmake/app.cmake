# The program. tela_io reads scenes and writes frames, and tela_app holds the rest but for main, so
# that tests can link it.
find_path(YAML_INCLUDE_DIR yaml.h REQUIRED)
find_library(YAML_LIBRARY yaml REQUIRED)
find_path(CJSON_INCLUDE_DIR cjson/cJSON.h REQUIRED)
find_library(CJSON_LIBRARY cjson REQUIRED)

file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  app/base/*.c app/formats/*.c app/scene/*.c app/output/*.c)
list(FILTER io_sources EXCLUDE REGEX /assimp/)
tela_keep_platform_sources(io_sources)
add_library(tela_io STATIC ${io_sources})
if(WIN32)
  target_include_directories(tela_io SYSTEM PUBLIC app/base/windows)
  target_compile_options(tela_io PUBLIC "SHELL:-include app/base/windows/posix.h")
endif()
set_target_properties(tela_io PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(tela_io PRIVATE -fno-semantic-interposition)
target_include_directories(tela_io SYSTEM PRIVATE ${YAML_INCLUDE_DIR} ${CJSON_INCLUDE_DIR})
target_link_libraries(tela_io PUBLIC ${YAML_LIBRARY} ${CJSON_LIBRARY} Threads::Threads m)
tela_embed(tela_io bundled_scenes assets/scenes/*.yaml)
tela_embed(tela_io bundled_meshes assets/meshes/*.obj)
tela_embed(tela_io bundled_patterns assets/patterns/*.json)
tela_embed(tela_io bundled_caches assets/meshes/*.pc2)
# Tests may reach inside the simulator, and cannot link both. All else gets the public library.
target_link_libraries(tela_io INTERFACE
  $<IF:$<BOOL:$<FILTER:$<TARGET_PROPERTY:NAME>,INCLUDE,^test_|^fuzzer>>,tela_internals,tela_static>)

include(cmake/assimp.cmake OPTIONAL)

file(GLOB app_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  app/cli/*.c app/run/*.c app/sweep/*.c app/commands/*.c)
tela_keep_platform_sources(app_sources)
if(WIN32)
  list(FILTER app_sources EXCLUDE REGEX "^app/(sweep/|cli/isolate)") # these fork
endif()
add_library(tela_app STATIC ${app_sources})
target_link_libraries(tela_app PUBLIC tela_io)

if(NOT WIN32)
  include(cmake/viewer.cmake OPTIONAL)
endif()

add_executable(tela app/main.c)
target_link_libraries(tela PRIVATE tela_app)

# Without the viewer, and with its libraries beside it: for the GPU bundle and the Python package.
add_executable(bundled_tela EXCLUDE_FROM_ALL app/main.c ${app_sources})
target_link_libraries(bundled_tela PRIVATE tela_io)
set_target_properties(bundled_tela PROPERTIES
  EXPORT_COMPILE_COMMANDS OFF BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/lib")

if(NOT WIN32)
  include(cmake/mpi.cmake OPTIONAL)
endif()
