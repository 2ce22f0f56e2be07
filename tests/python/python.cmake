# The package is installed as a wheel has it, and tested in the Python that `./dev test` sets up.
set(site ${CMAKE_CURRENT_BINARY_DIR}/site)
add_test(NAME python COMMAND sh -c [[
  "$1" --install "$2" --component python --prefix "$PYTHONPATH" >/dev/null &&
  "$3" -B -m pytest -q -p no:cacheprovider "$4"]] sh
  ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/build/venv/bin/python
  ${CMAKE_CURRENT_LIST_DIR})
set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${site})
