# libtela: sim/, solver/ and accel/.
find_package(OpenMP REQUIRED COMPONENTS C)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS accel/*.c solver/*.c sim/*.c)
add_library(libtela STATIC ${library_sources})
set_target_properties(libtela PROPERTIES OUTPUT_NAME tela)
target_link_libraries(libtela PUBLIC OpenMP::OpenMP_C m)
