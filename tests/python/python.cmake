# The package is installed as a wheel has it, and tested in a Python that `./dev test` sets up.
function(tela_python_test name venv variable)
  add_test(NAME ${name} COMMAND sh -c [[
    "$1" --install "$2" --component python --prefix "$3" >/dev/null &&
    export "$4=$3" && shift 4 && exec "$@"]] sh
    ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR}/${name}_site ${variable}
    ${PROJECT_SOURCE_DIR}/build/${venv}/bin/python -B -m pytest -q -p no:cacheprovider
    --confcutdir ${CMAKE_CURRENT_LIST_DIR} ${ARGN})
endfunction()

set(in_blender ${CMAKE_CURRENT_LIST_DIR}/blender)
tela_python_test(python venv PYTHONPATH ${CMAKE_CURRENT_LIST_DIR} --ignore ${in_blender})
tela_python_test(blender bpy TELA_SITE ${in_blender})
