cmake_minimum_required(VERSION 4.4)
file(STRINGS runtime/base/version.h version REGEX " version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(ktrc VERSION ${version} LANGUAGES C CXX)

set(KTRC_SANITIZER "" CACHE STRING "address or thread, for a build by Clang, which alone has libFuzzer")
if(NOT KTRC_SANITIZER AND (NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16))
  message(FATAL_ERROR "ktrc needs GCC 16, not ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# What the compiler needs beside itself: the runtime archive, its bitcode, and GCC's libraries and headers.
set(KTRC_LIBRARY_DIR ${PROJECT_BINARY_DIR}/lib/ktrc)
set(KTRC_LIBRARY_PROGRAM RUNTIME_OUTPUT_DIRECTORY ${KTRC_LIBRARY_DIR} INSTALL_RPATH $ORIGIN/gcc BUILD_WITH_INSTALL_RPATH ON)
set(KTRC_ALIASES pan pan.sh kitchen kitchen.sh)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(XercesC REQUIRED)

include_directories(${PROJECT_SOURCE_DIR})
set(target_flags -march=x86-64-v2 -ffp-contract=off -fno-math-errno)
add_compile_options(-O1 ${target_flags} -Wall -Wextra -Wno-missing-field-initializers -Wno-attributes=clang::
  # Abseil includes <ciso646>, and short texts are read a vector at a time.
  -Wno-cpp -Wno-stringop-overread
  # GCC guesses these after inlining, and in std::optional and std::string it guesses wrong.
  -Wno-maybe-uninitialized -Wno-stringop-overflow -Wno-array-bounds -Wno-free-nonheap-object)
add_link_options(-B${LLVM_TOOLS_BINARY_DIR} LINKER:--gc-sections,--as-needed)
set(CMAKE_LINKER_TYPE LLD)
set(KTRC_STANDARD_HEADERS ${PROJECT_SOURCE_DIR}/tools/standard_headers.h)

# What is inlined into generated code, from the runtime or from a plugin, must be the bitcode of the LLVM that ktrc
# links. Clang makes it from the same source and the same C++ library as GCC.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=crtbegin.o
  OUTPUT_VARIABLE gcc_file OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(REAL_PATH ${gcc_file} gcc_file)
cmake_path(GET gcc_file PARENT_PATH gcc_folder)
set(KTRC_CLANG_FLAGS -std=c++${CMAKE_CXX_STANDARD} ${target_flags} -fPIC --gcc-install-dir=${gcc_folder}
  -resource-dir=${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR})

# Most of a small file's time goes on templates that its neighbours use too. So the files of a folder are compiled as
# one, and their private names must differ.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP UNITY_BUILD_RELOCATABLE ON)
  foreach(source IN LISTS ARGN)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    cmake_path(REMOVE_FILENAME path)
    string(MAKE_C_IDENTIFIER ${path} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

add_subdirectory(tools/scan)
add_subdirectory(runtime)
add_subdirectory(ir)
add_subdirectory(frontend)
add_subdirectory(codegen)
add_subdirectory(tools/driver)
add_subdirectory(tools/plugin)
add_subdirectory(tools/install)
add_subdirectory(test)
