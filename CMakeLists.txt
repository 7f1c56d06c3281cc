cmake_minimum_required(VERSION 3.25)
# The runtime's bitcode must come from the Clang that matches the LLVM linked into the compiler.
set(CMAKE_C_COMPILER clang-19 CACHE STRING "")
set(CMAKE_CXX_COMPILER clang++-19 CACHE STRING "")
file(STRINGS runtime/base/version.h version REGEX " version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(ktrc VERSION ${version} LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# What the compiler needs beside itself: the runtime archive and its bitcode.
set(KTRC_LIBRARY_DIR ${PROJECT_BINARY_DIR}/lib/ktrc)

find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_package(XercesC REQUIRED)

include_directories(${PROJECT_SOURCE_DIR})
# Clang 19 calls libstdc++ 12's own std::stable_sort deprecated.
add_compile_options(-O1 -march=x86-64-v2 -ffp-contract=off
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Werror;-Wno-missing-field-initializers;-Wno-deprecated-declarations>")
add_link_options(-fuse-ld=lld -Wl,--gc-sections -Wl,--as-needed)

add_subdirectory(tools/scan)
add_subdirectory(runtime)
add_subdirectory(ir)
add_subdirectory(frontend)
add_subdirectory(codegen)
add_subdirectory(tools/driver)
add_subdirectory(tools/plugin)
add_subdirectory(test)
