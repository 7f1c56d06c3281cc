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

# Each header of scalar functions yields thunks with one calling convention, and rows of the compiler's table.
file(GLOB function_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} functions/*.h)
foreach(header IN LISTS function_headers)
  cmake_path(GET header STEM stem)
  set(base ${CMAKE_CURRENT_BINARY_DIR}/generated/${stem})
  add_custom_command(OUTPUT ${base}.cpp ${base}.inc
    COMMAND ktrc-scan ${header} ${base}.cpp ${base}.inc -I. -resource-dir=${LLVM_LIBRARY_DIR}/clang/19
    DEPENDS ktrc-scan ${PROJECT_SOURCE_DIR}/${header} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  list(APPEND thunks ${base}.cpp)
  string(APPEND signature_includes "#include \"${stem}.inc\"\n")
endforeach()
file(CONFIGURE OUTPUT generated/all_signatures.inc CONTENT "${signature_includes}")
add_custom_target(ktrc_scanned DEPENDS ${thunks})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "kernel_helpers.cpp$")
add_library(ktrc_runtime STATIC ${sources} ${thunks})
add_dependencies(ktrc_runtime ktrc_scanned)
target_link_libraries(ktrc_runtime PUBLIC ${KTRC_RUNTIME_LIBRARIES})
set_target_properties(ktrc_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${KTRC_LIBRARY_DIR})

add_library(ktrc_bitcode_parts OBJECT engine/kernel_helpers.cpp ${thunks})
add_dependencies(ktrc_bitcode_parts ktrc_scanned)
target_compile_options(ktrc_bitcode_parts PRIVATE -emit-llvm -g0 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops)
target_compile_definitions(ktrc_bitcode_parts PRIVATE KTRC_BITCODE)
add_custom_command(OUTPUT ${KTRC_LIBRARY_DIR}/helpers.bc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link $<TARGET_OBJECTS:ktrc_bitcode_parts> -o ${KTRC_LIBRARY_DIR}/helpers.bc
  DEPENDS ktrc_bitcode_parts $<TARGET_OBJECTS:ktrc_bitcode_parts> COMMAND_EXPAND_LISTS)
add_custom_target(ktrc_bitcode ALL DEPENDS ${KTRC_LIBRARY_DIR}/helpers.bc)
