cmake_minimum_required(VERSION 3.20)
project(tela VERSION 0.1.0 DESCRIPTION "Implicit cloth simulator" LANGUAGES C)

option(TELA_WERROR "Treat warnings as errors" OFF)
option(TELA_TESTS "Build the tests" ON)
set(TELA_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_XOPEN_SOURCE=700)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${TELA_WERROR}>:-Werror>)
if(TELA_SANITIZE)
  add_compile_options(-fsanitize=${TELA_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${TELA_SANITIZE})
endif()

include(cmake/library.cmake)

if(TELA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
