# The Python package, which is the install component `python`. It calls C through ctypes, so it does
# not depend on Python's version, and it has every library that it needs but the system's own.
add_library(binding MODULE python/binding.c $<$<PLATFORM_ID:Linux>:app/cli/isolate.c>)
target_link_libraries(binding PRIVATE tela_io)
target_link_options(binding PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/python/binding.map)
set_target_properties(binding PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/lib")

add_custom_target(python ALL)
add_dependencies(python binding bundled_tela)

set(only_python COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY python/tela DESTINATION . ${only_python} PATTERN __pycache__ EXCLUDE)
install(TARGETS binding DESTINATION tela/native ${only_python})
install(PROGRAMS $<TARGET_FILE:bundled_tela> DESTINATION tela/native
  RENAME tela${CMAKE_EXECUTABLE_SUFFIX} ${only_python})
if(WIN32)
  target_link_options(binding PRIVATE LINKER:--export-all-symbols) # that the script keeps
else()
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    \"${PROJECT_SOURCE_DIR}/packaging/gather\" \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/tela/native/lib\"
    \"$<TARGET_FILE:binding>\")" ${only_python})
endif()
