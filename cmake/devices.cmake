# The OpenCL and CUDA back ends, each only where its tools are. Both compile accel/kernels/device/.
include(CMakeDependentOption)
cmake_dependent_option(TELA_OPENCL "Build the OpenCL back end" ON "NOT CMAKE_CROSSCOMPILING" OFF)
cmake_dependent_option(TELA_CUDA "Build the CUDA back end" ON
  "WIN32 OR NOT CMAKE_CROSSCOMPILING" OFF)

# Each after those that it includes.
set(device_headers device/parameters.h device/algebra.h device/group.h common/scalars.h
  device/cg.h device/precondition.h device/rigid.h device/tree.h device/project.h
  device/coarsen.h device/transform.h device/islands.h)
list(TRANSFORM device_headers PREPEND accel/kernels/)
list(PREPEND device_headers accel/layout.h)

function(tela_add_backend name)
  string(TOUPPER ${name} upper)
  file(GLOB sources CONFIGURE_DEPENDS accel/${name}/*.c)
  target_sources(tela_internals PRIVATE ${sources})
  set_property(SOURCE accel/master/backend.c APPEND PROPERTY COMPILE_DEFINITIONS TELA_HAVE_${upper})
  set(TELA_HAVE_${upper} ON PARENT_SCOPE)
endfunction()

# An OpenCL driver compiles at run time and has no files to include, so it is given one text.
function(tela_embed_opencl_source)
  set(text "")
  foreach(file accel/opencl/prelude.cl ${device_headers})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} part)
    string(REGEX REPLACE "\n#include [^\n]*" "\n" part "${part}")
    string(APPEND text "#line 1 \"${file}\"\n${part}")
  endforeach()
  tela_embed_text(tela_internals opencl_source "${text}")
endfunction()

# Machine code for sm_90, and PTX that the driver compiles for cards from sm_75 on. Multiply-adds
# stay apart so that every card rounds alike, which costs nothing at the speed of memory.
set(nvcc_options -fatbin -fmad=false -gencode arch=compute_75,code=[sm_90,compute_75])
if(TELA_SANITIZE)
  list(APPEND nvcc_options -Xcicc=-O1 -Xptxas=-O0) # only the test driver will load it
elseif(TELA_WERROR)
  list(APPEND nvcc_options -Werror=all-warnings -Xptxas=--warn-on-spills,--warning-as-error)
endif()

# Sets `cuda_fault` to why the toolkit cannot build the kernels, or to nothing. Trying it also finds
# one that will not work with the host's compiler.
function(tela_check_cuda)
  set(fault "its toolkit is missing")
  if(CUDAToolkit_NVCC_EXECUTABLE AND CUDAToolkit_FOUND AND EXISTS ${CUDAToolkit_BIN_DIR}/bin2c)
    set(probe ${PROJECT_BINARY_DIR}/embedded/probe)
    file(WRITE ${probe}.cu "__global__ void probe() {}\n")
    execute_process(
      COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} ${nvcc_options} ${probe}.cu -o ${probe}.fatbin
      RESULT_VARIABLE status OUTPUT_VARIABLE said ERROR_VARIABLE said)
    set(fault "")
    if(NOT status EQUAL 0)
      string(REGEX MATCH "[^\n]*(error|fatal)[^\n]*" said "${said}")
      string(CONCAT fault "nvcc ${CUDAToolkit_VERSION} cannot compile for sm_90 (${said}); "
        "that takes 11.8 or later, and a C compiler that it supports")
    endif()
  endif()
  set(cuda_fault "${fault}" PARENT_SCOPE)
endfunction()

function(tela_embed_cuda_image real_bytes)
  set(image ${PROJECT_BINARY_DIR}/embedded/cuda_image_${real_bytes})
  add_custom_command(OUTPUT ${image}.c
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} ${nvcc_options}
      -DREAL_BYTES=${real_bytes} -I${PROJECT_SOURCE_DIR}
      ${PROJECT_SOURCE_DIR}/accel/cuda/kernels.cu -o ${image}.fatbin
    COMMAND ${CUDAToolkit_BIN_DIR}/bin2c -c -t longlong -n cuda_image_${real_bytes}
      ${image}.fatbin > ${image}.c
    DEPENDS accel/cuda/kernels.cu accel/cuda/prelude.cuh accel/cuda/copies.h ${device_headers}
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(tela_internals PRIVATE ${image}.c)
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/embedded)

if(TELA_OPENCL)
  find_package(OpenCL 1.2 QUIET)
  if(OpenCL_FOUND)
    tela_add_backend(opencl)
    tela_embed_opencl_source()
    target_link_libraries(tela_internals PRIVATE OpenCL::OpenCL)
    list(APPEND library_needs OpenCL)
  else()
    message(STATUS "tela: leaving out OpenCL, as its headers or ICD loader are missing")
  endif()
endif()

# CMake would look for the target's runtime, but the kernels and cuda.h are the same on any system.
macro(tela_find_hosts_cuda)
  find_program(CUDAToolkit_NVCC_EXECUTABLE nvcc PATHS /usr/local/cuda/bin)
  cmake_path(GET CUDAToolkit_NVCC_EXECUTABLE PARENT_PATH CUDAToolkit_BIN_DIR)
  find_path(CUDAToolkit_INCLUDE_DIRS cuda.h PATHS ${CUDAToolkit_BIN_DIR}/../include
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  set(CUDAToolkit_FOUND ${CUDAToolkit_INCLUDE_DIRS})
endmacro()

if(TELA_CUDA)
  if(CMAKE_CROSSCOMPILING)
    tela_find_hosts_cuda()
  else()
    find_package(CUDAToolkit QUIET)
  endif()
  tela_check_cuda()
  if(NOT cuda_fault)
    tela_add_backend(cuda)
    tela_embed_cuda_image(4)
    tela_embed_cuda_image(8)
    target_include_directories(tela_internals SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    target_link_libraries(tela_internals PRIVATE ${CMAKE_DL_LIBS})
    list(APPEND library_needs ${CMAKE_DL_LIBS})
  else()
    message(STATUS "tela: leaving out CUDA, as ${cuda_fault}")
  endif()
endif()
