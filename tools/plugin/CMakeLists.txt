add_executable(ktrc-plugin-compiler main.cpp plugin_class.cpp glue_writer.cpp compile.cpp)
target_include_directories(ktrc-plugin-compiler SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_options(ktrc-plugin-compiler PRIVATE -O0)
list(FILTER KTRC_CLANG_FLAGS EXCLUDE REGEX gcc-install-dir)
list(JOIN KTRC_CLANG_FLAGS "," flags)
target_compile_definitions(ktrc-plugin-compiler PRIVATE CLANG_FLAGS="${flags}")
target_link_libraries(ktrc-plugin-compiler PRIVATE ktrc_codegen ${CLANG_LIBRARY} LLVM)
set_target_properties(ktrc-plugin-compiler PROPERTIES ${KTRC_LIBRARY_PROGRAM})

# Plugins get Clang's and the C library's headers from the system, and GCC's C++ headers from beside the compiler.
set_property(GLOBAL APPEND PROPERTY KTRC_SYSTEM_FILES
  ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/stddef.h /usr/include/stdio.h)
foreach(folder IN LISTS CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
  if(NOT folder IN_LIST CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES)
    file(COPY ${folder}/ DESTINATION ${KTRC_LIBRARY_DIR}/gcc/include)
  endif()
endforeach()

# What plugins are compiled against, and the texts of the built-in ones.
function(install_beside_compiler source target)
  add_custom_command(OUTPUT ${KTRC_LIBRARY_DIR}/${target} DEPENDS ${PROJECT_SOURCE_DIR}/${source}
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/${source} ${KTRC_LIBRARY_DIR}/${target})
  set(installed ${installed} ${KTRC_LIBRARY_DIR}/${target} PARENT_SCOPE)
endfunction()
install_beside_compiler(runtime/plugin/ktrc/plugin.h include/ktrc/plugin.h)
foreach(header plugin/glue.h base/strings.h value/function.h value/text_builder.h value/type.h value/value.h)
  install_beside_compiler(runtime/${header} include/runtime/${header})
endforeach()
file(GLOB bundles CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/frontend/plugins
  ${PROJECT_SOURCE_DIR}/frontend/plugins/messages/*.properties)
foreach(bundle IN LISTS bundles)
  install_beside_compiler(frontend/plugins/${bundle} ${bundle})
endforeach()
add_custom_target(ktrc_plugin_files DEPENDS ${installed})
add_dependencies(ktrc ktrc-plugin-compiler ktrc_plugin_files)
