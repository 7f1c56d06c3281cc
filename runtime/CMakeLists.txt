# A folder's libraries.cmake names what its code needs. Every executable is offered all of them, but the linker takes
# from an archive, and records a shared library, only where it is used.
macro(runtime_libraries)
  foreach(file ${ARGN})
    find_library(path_of_${file} ${file} REQUIRED)
    list(APPEND KTRC_RUNTIME_LIBRARIES ${path_of_${file}})
  endforeach()
endmacro()
file(GLOB_RECURSE library_lists CONFIGURE_DEPENDS libraries.cmake)
foreach(list IN LISTS library_lists)
  include(${list})
endforeach()
list(REMOVE_DUPLICATES KTRC_RUNTIME_LIBRARIES)
set(KTRC_RUNTIME_LIBRARIES ${KTRC_RUNTIME_LIBRARIES} PARENT_SCOPE)
include_directories(SYSTEM /usr/include/libxml2)
add_compile_options(-O2 -ffunction-sections -fdata-sections)

set(clang ${LLVM_TOOLS_BINARY_DIR}/clang++ --no-default-config ${KTRC_CLANG_FLAGS})
set(clang_headers ${CMAKE_CURRENT_BINARY_DIR}/standard_headers.pch)
add_custom_command(OUTPUT ${clang_headers} DEPENDS ${KTRC_STANDARD_HEADERS}
  COMMAND ${clang} -fpch-instantiate-templates -xc++-header ${KTRC_STANDARD_HEADERS} -o ${clang_headers})

# For test/lint.
list(JOIN KTRC_CLANG_FLAGS " " flags)
file(CONFIGURE OUTPUT clang_flags.txt CONTENT "${flags} -include-pch ${clang_headers}")

# Each header of scalar functions yields thunks with one calling convention, and rows of the compiler's table.
file(GLOB function_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} functions/*.h)
foreach(header IN LISTS function_headers)
  cmake_path(GET header STEM stem)
  set(base ${CMAKE_CURRENT_BINARY_DIR}/generated/${stem})
  add_custom_command(OUTPUT ${base}.cpp ${base}.inc
    COMMAND ktrc-scan ${header} ${base}.cpp ${base}.inc -I. ${KTRC_CLANG_FLAGS} -include-pch ${clang_headers}
    DEPENDS ktrc-scan ${clang_headers} ${PROJECT_SOURCE_DIR}/${header} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  list(APPEND thunks ${base}.cpp)
  string(APPEND thunk_includes "#include \"${stem}.cpp\"\n")
  string(APPEND signature_includes "#include \"${stem}.inc\"\n")
endforeach()
file(CONFIGURE OUTPUT generated/all_signatures.inc CONTENT "${signature_includes}")
add_custom_target(ktrc_scanned DEPENDS ${thunks})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)

# Never built: test/lint reads its commands, and so checks a folder at a time. The archive keeps a member for each file.
add_library(ktrc_runtime_for_lint OBJECT EXCLUDE_FROM_ALL ${sources})
compile_by_folder(ktrc_runtime_for_lint ${sources})
foreach(source IN LISTS sources)
  file(STRINGS ${source} includes_itself REGEX "HWY_TARGET_INCLUDE")
  if(includes_itself OR source MATCHES "/drivers/[^/]*$")
    cmake_path(GET source STEM stem)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP runtime_${stem})
  endif()
endforeach()

list(FILTER sources EXCLUDE REGEX "kernel_helpers.cpp$")
add_library(ktrc_runtime STATIC ${sources} ${thunks})
add_dependencies(ktrc_runtime ktrc_scanned)
target_precompile_headers(ktrc_runtime PRIVATE ${KTRC_STANDARD_HEADERS})
target_link_libraries(ktrc_runtime PUBLIC ${KTRC_RUNTIME_LIBRARIES})
set_target_properties(ktrc_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${KTRC_LIBRARY_DIR})

file(CONFIGURE OUTPUT generated/all_helpers.cpp CONTENT "#include \"runtime/engine/kernel_helpers.cpp\"\n${thunk_includes}")
add_custom_command(OUTPUT ${KTRC_LIBRARY_DIR}/helpers.bc
  COMMAND ${clang} -O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops -DKTRC_BITCODE -I${PROJECT_SOURCE_DIR}
    -MD -MF helpers.d -emit-llvm -c generated/all_helpers.cpp -o ${KTRC_LIBRARY_DIR}/helpers.bc
  DEPENDS ktrc_scanned ${thunks} DEPFILE helpers.d)
add_custom_target(ktrc_bitcode ALL DEPENDS ${KTRC_LIBRARY_DIR}/helpers.bc)
