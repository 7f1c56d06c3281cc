# With -DKTRC_SANITIZER=address or thread, Clang instruments the libraries. `address` includes the checks for undefined
# behaviour, and the coverage that guides the fuzzers. See test/build-sanitized.
if(KTRC_SANITIZER STREQUAL "address")
  set(checks -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all -fno-sanitize=vptr,function)
  set(library asan)
elseif(KTRC_SANITIZER STREQUAL "thread")
  set(checks -fsanitize=thread)
  set(library tsan)
else()
  message(FATAL_ERROR "KTRC_SANITIZER is address or thread, not ${KTRC_SANITIZER}")
endif()

# Optimising instrumented code takes several times as long as compiling it.
foreach(target ktrc_runtime ktrc_ir ktrc_frontend)
  target_compile_options(${target} PRIVATE ${checks} -O0 -gline-tables-only)
endforeach()

# What codegen/linker.cpp adds to every executable. The sanitizer's library must come first, and shares the C++ library.
set(folder ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/lib/linux)
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so
  OUTPUT_VARIABLE cxx_library OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(REAL_PATH ${cxx_library} cxx_library)
cmake_path(GET cxx_library PARENT_PATH cxx_folder)
file(CONFIGURE OUTPUT ${KTRC_LIBRARY_DIR}/sanitizer.options CONTENT "${folder}/libclang_rt.${library}-x86_64.so
${folder}/libclang_rt.asan_static-x86_64.a ${cxx_library} ${cxx_folder}/libgcc_s.so.1 -rpath ${folder}:${cxx_folder}\n")

if(KTRC_SANITIZER STREQUAL "address")
  file(GLOB most_fuzzed ${PROJECT_SOURCE_DIR}/runtime/delimited/*.cpp ${PROJECT_SOURCE_DIR}/runtime/xml/parser/*.cpp
    ${PROJECT_SOURCE_DIR}/runtime/numbers/*.cpp ${PROJECT_SOURCE_DIR}/runtime/base/settings.cpp)
  set_source_files_properties(${most_fuzzed} TARGET_DIRECTORY ktrc_runtime
    PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
  # RapidJSON's stack adds to a null pointer before its first allocation.
  set_source_files_properties(${PROJECT_SOURCE_DIR}/runtime/json/fault.cpp TARGET_DIRECTORY ktrc_runtime
    PROPERTIES COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
  add_subdirectory(fuzz)
endif()
