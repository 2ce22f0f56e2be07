# sim/, solver/ and accel/, with every name visible. Tests link it, and public.cmake seals it.
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
set(library_options -fPIC -fno-semantic-interposition -fno-math-errno)
set(library_needs ${OpenMP_C_LIB_NAMES} m) # by name, for those who link the installed archive

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS accel/*.c solver/*.c sim/*.c)
file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS accel/*.simd.c solver/*.simd.c sim/*.simd.c)
list(REMOVE_ITEM library_sources ${simd_sources})
list(FILTER library_sources EXCLUDE REGEX "\\.(spu|device)\\.c$")
list(FILTER library_sources EXCLUDE REGEX "accel/(opencl|cuda)/[^/]*$") # see devices.cmake
list(FILTER library_sources EXCLUDE REGEX "accel/spe/")               # and spe.cmake
tela_keep_platform_sources(library_sources)

add_library(tela_internals STATIC ${library_sources})
target_compile_definitions(tela_internals PRIVATE TELA_VERSION="${PROJECT_VERSION}")
target_compile_options(tela_internals PRIVATE ${library_options} -ffp-contract=off)
target_link_libraries(tela_internals PUBLIC OpenMP::OpenMP_C Threads::Threads m)

# Each *.simd.c is compiled for every instruction set and precision; accel/host/simd.h chooses.
function(tela_simd_variant name vector_bytes)
  foreach(real_bytes 4 8)
    set(variant ${name}_${real_bytes})
    add_library(simd_${variant} OBJECT ${simd_sources})
    target_compile_definitions(simd_${variant} PRIVATE
      VARIANT=${variant} WIDE_BYTES=${vector_bytes} REAL_BYTES=${real_bytes})
    target_compile_options(simd_${variant} PRIVATE
      ${library_options} -ffp-contract=fast -Wno-psabi ${ARGN})
    target_sources(tela_internals PRIVATE $<TARGET_OBJECTS:simd_${variant}>)
    # clang-tidy reads a file once for each of its commands. Three cover every width and precision.
    if(NOT variant MATCHES "portable_8|avx2_4|avx512_4")
      set_target_properties(simd_${variant} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
  endforeach()
endfunction()

tela_simd_variant(portable 16)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  tela_simd_variant(avx2 32 -mavx2 -mfma)
  tela_simd_variant(avx512 64 -mavx512f -mavx512vl -mavx512dq -mfma)
endif()
