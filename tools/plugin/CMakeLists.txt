add_executable(ktrc-plugin-compiler main.cpp plugin_class.cpp glue_writer.cpp compile.cpp)
target_include_directories(ktrc-plugin-compiler SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_options(ktrc-plugin-compiler PRIVATE -O0)
target_compile_definitions(ktrc-plugin-compiler PRIVATE CLANG_RESOURCES="${LLVM_LIBRARY_DIR}/clang/19")
target_link_libraries(ktrc-plugin-compiler PRIVATE ktrc_codegen ${CLANG_LIBRARY} LLVM)
set_target_properties(ktrc-plugin-compiler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${KTRC_LIBRARY_DIR})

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
