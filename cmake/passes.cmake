# The program of passes for devices (accel/portable.h), in each precision and for each back end.
file(GLOB_RECURSE device_only_sources CONFIGURE_DEPENDS accel/*.device.c sim/*.device.c)
file(GLOB_RECURSE pass_sources CONFIGURE_DEPENDS
  solver/*.portable.c sim/*.portable.c sim/forces/*.simd.c)
list(FILTER pass_sources EXCLUDE REGEX "/variant\\.simd\\.c$")
list(APPEND pass_sources ${device_only_sources})

# One file that includes them all, so their private names must differ.
set(pass_unit ${PROJECT_BINARY_DIR}/embedded/passes.c)
list(TRANSFORM pass_sources REPLACE "(.+)" "#include \"\\1\"\n" OUTPUT_VARIABLE lines)
string(JOIN "" lines ${lines})
file(CONFIGURE OUTPUT ${pass_unit} @ONLY CONTENT "@lines@")

# An OpenCL driver has no files to include, so it is given what our preprocessor makes of them. It
# has the standard headers' names built in.
function(tela_embed_opencl_passes name real_bytes)
  set(made ${PROJECT_BINARY_DIR}/embedded/${name})
  foreach(header float math stdbool stddef stdint)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/empty/${header}.h CONTENT "")
  endforeach()
  add_custom_command(OUTPUT ${made}.c
    COMMAND ${CMAKE_C_COMPILER} -E -P -undef -nostdinc -DREAL_BYTES=${real_bytes}
      -I${PROJECT_SOURCE_DIR} -I${PROJECT_BINARY_DIR}/embedded/empty
      -include accel/opencl/passes.cl -MD -MF ${made}.d -MT ${made}.c ${pass_unit} -o ${made}.cl
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DTEXT=${made}.cl -DSOURCE=${made}.c
      -P ${PROJECT_SOURCE_DIR}/cmake/embed_text.cmake
    DEPFILE ${made}.d VERBATIM)
  target_sources(tela_internals PRIVATE ${made}.c)
endfunction()

function(tela_embed_cuda_passes name real_bytes)
  set(made ${PROJECT_BINARY_DIR}/embedded/${name})
  add_custom_command(OUTPUT ${made}.c
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} ${nvcc_options} -x cu -DREAL_BYTES=${real_bytes}
      -I${PROJECT_SOURCE_DIR} -include accel/cuda/passes.cuh
      -MD -MF ${made}.d -MT ${made}.c ${pass_unit} -o ${made}.fatbin
    COMMAND ${CUDAToolkit_BIN_DIR}/bin2c -c -t longlong -n ${name} ${made}.fatbin > ${made}.c
    DEPFILE ${made}.d COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(tela_internals PRIVATE ${made}.c)
endfunction()

set(table "#include \"accel/worker/worker.h\"\n\n")
set(programs "")
if(TELA_HAVE_OPENCL)
  tela_embed_opencl_passes(opencl_passes_4 4)
  tela_embed_opencl_passes(opencl_passes_8 8)
  string(APPEND table "extern const char opencl_passes_4[], opencl_passes_8[];\n")
  string(APPEND programs ".opencl = {opencl_passes_4, opencl_passes_8}, ")
else()
  string(APPEND programs ".opencl = {0}, ")
endif()
if(TELA_HAVE_CUDA)
  tela_embed_cuda_passes(cuda_passes_4 4)
  tela_embed_cuda_passes(cuda_passes_8 8)
  string(APPEND table "extern const unsigned long long cuda_passes_4[], cuda_passes_8[];\n")
  string(APPEND programs ".cuda = {cuda_passes_4, cuda_passes_8}")
endif()
tela_add_generated_source(tela_internals step_passes
  "${table}const pass_program step_passes = {${programs}};\n")
