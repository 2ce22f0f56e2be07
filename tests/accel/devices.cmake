# Stand-ins for the devices that a test machine lacks, and the environment that selects them.
set(device_environment
  "POCL_DEVICES=pthread pthread"
  LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_LIST_DIR}/leaks.txt:print_suppressions=0)
set(device_stand_ins "")

if(TELA_HAVE_OPENCL)
  add_library(opencl_faults MODULE accel/opencl_faults.c)
  target_include_directories(opencl_faults SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  target_link_libraries(opencl_faults PRIVATE ${CMAKE_DL_LIBS})
  list(APPEND device_stand_ins opencl_faults)
endif()

add_library(mandatory_locks MODULE cli/mandatory_locks.c)
target_link_libraries(mandatory_locks PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(test_cli_takeover mandatory_locks)

# For clang-tidy's sake. Each file by itself lacks the functions of the others.
add_library(device_only OBJECT EXCLUDE_FROM_ALL ${device_only_sources})
target_compile_definitions(device_only PRIVATE REAL_BYTES=4)
target_compile_options(device_only PRIVATE
  -Wno-undefined-internal -include ${CMAKE_CURRENT_LIST_DIR}/cuda/passes.h)

# In a folder of its own and never installed, so that only LD_LIBRARY_PATH can lead to it.
if(TELA_HAVE_CUDA)
  add_library(test_driver SHARED accel/cuda/driver.c accel/cuda/streams.c accel/cuda/fibres.c)
  set_target_properties(test_driver PROPERTIES
    OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY test_driver)
  # ASan would clear its record of the stack at each switch of fibres.
  set_source_files_properties(accel/cuda/fibres.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=address)
  target_include_directories(test_driver SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(test_driver PRIVATE m ${CMAKE_DL_LIBS})
  foreach(real_bytes 4 8)
    add_library(test_driver_kernels_${real_bytes} OBJECT accel/cuda/kernels.c)
    set_target_properties(test_driver_kernels_${real_bytes} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_definitions(test_driver_kernels_${real_bytes} PRIVATE REAL_BYTES=${real_bytes})
    add_library(test_driver_passes_${real_bytes} OBJECT ${pass_unit})
    set_target_properties(test_driver_passes_${real_bytes} PROPERTIES
      POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)
    target_compile_definitions(test_driver_passes_${real_bytes} PRIVATE REAL_BYTES=${real_bytes})
    # Files that never meet on the host share a scope here.
    target_compile_options(test_driver_passes_${real_bytes} PRIVATE -O2 -Wno-shadow -fno-math-errno
      -include tests/accel/cuda/passes.h)
    target_link_libraries(test_driver PRIVATE
      test_driver_kernels_${real_bytes} test_driver_passes_${real_bytes})
  endforeach()
  list(APPEND device_stand_ins test_driver)
  list(APPEND device_environment LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/test_driver
    TELA_TEST_CUDA_DEVICES=3 TELA_TEST_CUDA_THREADS=24)
endif()

foreach(test solver_backends accel_offload cli_devices package_side_by_side)
  # First, as they are long, and in turn, so that PoCL compiles each kernel once.
  set_tests_properties(${test} PROPERTIES
    ENVIRONMENT "${device_environment}" COST 2 RESOURCE_LOCK pocl)
  if(device_stand_ins)
    add_dependencies(test_${test} ${device_stand_ins})
  endif()
endforeach()
add_dependencies(test_cli_devices test_solver_backends)
set_tests_properties(app_whole_step PROPERTIES ENVIRONMENT "${device_environment}" COST 2)
target_compile_definitions(test_app_whole_step PRIVATE
  EVERY_PASS="${CMAKE_CURRENT_LIST_DIR}/every_pass")

# tela_test_on(BACKEND TEST [VARIABLE=VALUE...]): a test program of cloth, again on a device.
function(tela_test_on backend test)
  add_test(NAME ${test}_${backend} COMMAND test_${test})
  set_tests_properties(${test}_${backend} PROPERTIES ENVIRONMENT
    "${device_environment};TELA_TEST_BACKEND=${backend};TELA_TEST_CUDA_THREADS=1;${ARGN}")
endfunction()

if(TELA_HAVE_CUDA)
  foreach(test collision_broad_phase physics_pins physics_garments contact_collisions
      contact_obstacles contact_recovery)
    tela_test_on(cuda ${test} TELA_TEST_QUICK=1)
  endforeach()
  tela_test_on(cuda physics_fabric TELA_TEST_CASES=*strip*)
endif()
if(TELA_HAVE_CUDA AND NOT TELA_SANITIZE)
  set(fatbins image_4 image_8 passes_4 passes_8)
  list(TRANSFORM fatbins REPLACE "(.+)" "${PROJECT_BINARY_DIR}/embedded/cuda_\\1.fatbin")
  add_test(NAME accel_hazards COMMAND ${CMAKE_CURRENT_LIST_DIR}/hazards ${fatbins})
  # Devices have a preconditioner of their own, and these are the tests that its errors show in.
  tela_test_on(cuda physics_flight)
  tela_test_on(cuda physics_families)
  # Under the sanitizers these take minutes, and app_whole_step launches their passes.
  tela_test_on(cuda physics_loads)
  tela_test_on(cuda contact_bodies TELA_TEST_CASES=*snaps_shut*)
  tela_test_on(cuda physics_sealed)
  tela_test_on(cuda remesh_tearing TELA_TEST_CASES=a_ball*)
  tela_test_on(cuda physics_plasticity TELA_TEST_CASES=a_crease*)
endif()
if(TELA_HAVE_OPENCL AND NOT TELA_SANITIZE)
  foreach(test physics_colliders contact_drapes contact_friction)
    tela_test_on(opencl ${test} TELA_TEST_QUICK=1)
    set_tests_properties(${test}_opencl PROPERTIES RESOURCE_LOCK pocl)
  endforeach()
  add_test(NAME accel_oclgrind
    COMMAND ${CMAKE_CURRENT_LIST_DIR}/oclgrind $<TARGET_FILE:tela> oclgrind 8 256)
  set_tests_properties(accel_oclgrind PROPERTIES SKIP_RETURN_CODE 77 COST 2)
endif()
