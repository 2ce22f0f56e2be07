# The fuzz targets run in every build as a short test, and under libFuzzer in that of fuzz/run.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.c)
list(FILTER fuzz_sources EXCLUDE REGEX "/(libfuzzer|test_[a-z]*)\\.c$")
add_library(test_fuzz_targets STATIC ${fuzz_sources})
target_link_libraries(test_fuzz_targets PUBLIC test_sandbox)
tela_test_folder(fuzz test_fuzz_targets)
set_tests_properties(fuzz_mutations PROPERTIES ENVIRONMENT
  LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_LIST_DIR}/leaks.txt:print_suppressions=0)

add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/libfuzzer.c)
target_link_libraries(fuzzer PRIVATE test_fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
