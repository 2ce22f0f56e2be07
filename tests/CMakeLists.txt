find_package(cmocka QUIET)
if(NOT cmocka_FOUND)
  message(STATUS "tela: leaving out the tests, as cmocka is missing")
  return()
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC tela_internals ${CMOCKA_LIBRARIES})

# Makes a test program of each FOLDER/test_*.c, linked with the further arguments.
function(tela_test_folder folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/test_*.c)
  list(REMOVE_ITEM sources "" ${left_out})
  foreach(source ${sources})
    get_filename_component(stem ${source} NAME_WE)
    string(REPLACE test_ ${folder}_ name ${stem})
    add_executable(test_${name} ${source})
    target_link_libraries(test_${name} PRIVATE test_support ${ARGN})
    add_test(NAME ${name} COMMAND test_${name})
  endforeach()
endfunction()

if(WIN32)
  include(windows/windows.cmake)
  return()
endif()

add_library(test_reference STATIC solver/problem.c solver/reference.c)
target_link_libraries(test_reference PUBLIC test_support)
tela_test_folder(solver test_reference)
tela_test_folder(accel test_reference)

foreach(folder sim collision physics contact remesh)
  tela_test_folder(${folder})
endforeach()

# Each SIMD level rounds in its own way. A test under its plain name takes the processor's widest, so
# the quick ones that simulate run again at each level that can be narrower; see stage_open.
if(NOT TELA_SANITIZE)
  get_property(simulating DIRECTORY PROPERTY TESTS)
  list(FILTER simulating INCLUDE REGEX "^(physics|contact|remesh)_")
  foreach(name ${simulating})
    foreach(level portable avx2)
      add_test(NAME ${name}_${level} COMMAND test_${name})
      set_tests_properties(${name}_${level} PROPERTIES
        ENVIRONMENT "TELA_TEST_SIMD=${level};TELA_TEST_QUICK=1" SKIP_RETURN_CODE 77)
    endforeach()
  endforeach()
endif()

add_library(test_soak_scenes STATIC soak/scenes.c)
target_link_libraries(test_soak_scenes PUBLIC test_support)
tela_test_folder(soak test_soak_scenes)

add_library(test_spe_rig STATIC spe/rig.c)
target_link_libraries(test_spe_rig PUBLIC test_support)
tela_test_folder(spe test_spe_rig test_reference)

foreach(arch powerpc64 aarch64)
  add_test(NAME cross_${arch} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cross/run ${arch} cross/${arch})
  set_tests_properties(cross_${arch} PROPERTIES SKIP_RETURN_CODE 77 COST 1) # long, so first
endforeach()
add_library(test_cross_cmocka OBJECT EXCLUDE_FROM_ALL cross/cmocka.c) # for clang-tidy's sake

# The AVX-512 variant's source, built for any processor: the compiler splits its vectors. These
# objects are linked ahead of the library, so they take the place of its own.
if(TARGET simd_avx512_4 AND NOT TELA_SANITIZE)
  add_executable(test_sim_variants_lowered sim/test_variants.c)
  target_compile_definitions(test_sim_variants_lowered PRIVATE LOWERED_AVX512)
  target_link_libraries(test_sim_variants_lowered PRIVATE test_support)
  add_test(NAME sim_variants_lowered COMMAND test_sim_variants_lowered)
  foreach(variant avx512_4 avx512_8)
    add_library(lowered_${variant} OBJECT $<TARGET_PROPERTY:simd_${variant},SOURCES>)
    target_compile_definitions(lowered_${variant} PRIVATE
      $<TARGET_PROPERTY:simd_${variant},COMPILE_DEFINITIONS>)
    target_compile_options(lowered_${variant} PRIVATE -O1 -Wno-psabi)
    set_target_properties(lowered_${variant} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_link_libraries(test_sim_variants_lowered PRIVATE lowered_${variant})
  endforeach()
endif()

add_executable(count_crossings EXCLUDE_FROM_ALL peers/count_crossings.c)
target_link_libraries(count_crossings PRIVATE test_support)

add_library(test_sandbox STATIC app/sandbox.c app/swatch.c)
target_link_libraries(test_sandbox PUBLIC tela_app test_support)
tela_test_folder(app test_sandbox)

add_library(test_program STATIC cli/program.c)
target_link_libraries(test_program PUBLIC test_sandbox)
target_compile_definitions(test_program PRIVATE TELA_FOLDER="$<TARGET_FILE_DIR:tela>")
add_dependencies(test_program tela)
tela_test_folder(cli test_program)
add_executable(io_client cli/io_client.c)
target_link_libraries(io_client PRIVATE tela_io)
add_dependencies(test_cli_library io_client)

include(package/package.cmake)
include(accel/devices.cmake)

if(TARGET tela_render)
  tela_test_folder(render tela_render)
  add_library(test_picture STATIC viewer/picture.c viewer/drop.c)
  target_link_libraries(test_picture PUBLIC test_program X11)
  tela_test_folder(viewer test_picture)
  # No OpenCL drivers, or the key B would start a build that takes minutes under the sanitizers.
  set_tests_properties(viewer_window PROPERTIES ENVIRONMENT
    OCL_ICD_VENDORS=${CMAKE_CURRENT_SOURCE_DIR}/viewer)
endif()

if(TELA_SANITIZE STREQUAL thread)
  include(threaded.cmake)
endif()

include(fuzz/fuzz.cmake OPTIONAL)
include(exchange/exchange.cmake OPTIONAL)
if(TARGET binding)
  include(python/python.cmake)
endif()
