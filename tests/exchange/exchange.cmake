# Files that go to and come from other programs, and those that earlier versions stored.
add_executable(test_exchange exchange/test_exchange.c)
target_link_libraries(test_exchange PRIVATE test_program)
target_compile_definitions(test_exchange PRIVATE
  EXCHANGE_FOLDER="${CMAKE_CURRENT_LIST_DIR}" PYTHONS_FOLDER="${PROJECT_SOURCE_DIR}/build")
add_test(NAME exchange COMMAND test_exchange)
