# The tests that run under Wine: the simulator's own, and the library's from side by side threads.
target_include_directories(test_support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
set(left_out ${CMAKE_CURRENT_SOURCE_DIR}/remesh/test_size.c # it asks glibc for the heap's size
  ${CMAKE_CURRENT_SOURCE_DIR}/package/test_installed.c ${CMAKE_CURRENT_SOURCE_DIR}/package/test_builds.c)
foreach(folder sim collision physics contact remesh package)
  tela_test_folder(${folder})
endforeach()
