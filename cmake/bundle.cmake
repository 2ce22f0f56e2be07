# build/bundle: a headless tela, the device tests and `measure`, with every library that they need
# but glibc's and the driver's.
set(bundle ${PROJECT_BINARY_DIR}/bundle)

add_executable(bundled_test_solver_backends EXCLUDE_FROM_ALL tests/solver/test_backends.c)
target_link_libraries(bundled_test_solver_backends PRIVATE test_reference)

set(bundled_programs tela test_solver_backends)
foreach(test physics/colliders physics/fabric contact/collisions contact/drapes contact/recovery)
  string(REPLACE / _ name test_${test})
  string(REPLACE / /test_ source ${test}.c)
  add_executable(bundled_${name} EXCLUDE_FROM_ALL tests/${source})
  target_link_libraries(bundled_${name} PRIVATE test_support)
  list(APPEND bundled_programs ${name})
endforeach()

foreach(program ${bundled_programs})
  set_target_properties(bundled_${program} PROPERTIES
    OUTPUT_NAME ${program} RUNTIME_OUTPUT_DIRECTORY ${bundle} EXPORT_COMPILE_COMMANDS OFF
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/lib")
endforeach()

add_custom_target(bundle ALL
  COMMAND ${PROJECT_SOURCE_DIR}/packaging/gather ${bundle}/lib
    $<TARGET_FILE:bundled_tela> $<TARGET_FILE:bundled_test_solver_backends>
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/tests/accel/measure
    ${PROJECT_SOURCE_DIR}/tests/accel/subdivide ${bundle}
  VERBATIM)
list(TRANSFORM bundled_programs PREPEND bundled_)
add_dependencies(bundle ${bundled_programs})
