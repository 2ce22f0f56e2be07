# Builds against an installed tela:  cmake -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.20)
project(tela_examples LANGUAGES C)

find_package(tela 0.1 REQUIRED)

add_executable(curtain curtain.c)
target_link_libraries(curtain PRIVATE tela::tela)

add_executable(curtain_static curtain.c)
target_link_libraries(curtain_static PRIVATE tela::static)
