# libtela: sim/, solver/ and accel/.
find_package(OpenMP REQUIRED COMPONENTS C)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS accel/*.c solver/*.c sim/*.c)
file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS accel/*.simd.c solver/*.simd.c sim/*.simd.c)
list(REMOVE_ITEM library_sources ${simd_sources})
list(FILTER library_sources EXCLUDE REGEX "\\.spu\\.c$")
list(FILTER library_sources EXCLUDE REGEX "accel/(opencl|cuda)/[^/]*$") # see devices.cmake

add_library(libtela STATIC ${library_sources})
set_target_properties(libtela PROPERTIES OUTPUT_NAME tela)
target_compile_definitions(libtela PRIVATE TELA_VERSION="${PROJECT_VERSION}")
target_compile_options(libtela PRIVATE -ffp-contract=off -fno-math-errno)
target_link_libraries(libtela PUBLIC OpenMP::OpenMP_C m)

# Each *.simd.c is compiled for every instruction set and precision; accel/simd.h chooses.
function(tela_simd_variant name vector_bytes)
  foreach(real_bytes 4 8)
    set(variant ${name}_${real_bytes})
    add_library(simd_${variant} OBJECT ${simd_sources})
    target_compile_definitions(simd_${variant} PRIVATE
      VARIANT=${variant} WIDE_BYTES=${vector_bytes} REAL_BYTES=${real_bytes})
    target_compile_options(simd_${variant} PRIVATE
      -ffp-contract=fast -fno-math-errno -Wno-psabi ${ARGN})
    target_sources(libtela PRIVATE $<TARGET_OBJECTS:simd_${variant}>)
  endforeach()
endfunction()

tela_simd_variant(portable 16)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  tela_simd_variant(avx2 32 -mavx2 -mfma)
  tela_simd_variant(avx512 64 -mavx512f -mavx512vl -mavx512dq -mfma)
endif()
