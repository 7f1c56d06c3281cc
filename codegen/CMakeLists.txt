find_library(LLD_ELF lldELF HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_library(LLD_COMMON lldCommon HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)

# The files of the C and C++ libraries that go into every executable, as this machine's compiler finds them.
foreach(file crt1.o crti.o crtbegin.o crtend.o crtn.o libstdc++.a libgcc.a libgcc_eh.a libm.so libc.so)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${file}
    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(REAL_PATH ${path} system_${file})
endforeach()
set(before ${system_crt1.o} ${system_crti.o} ${system_crtbegin.o})
set(after ${KTRC_RUNTIME_LIBRARIES} ${system_libstdc++.a} ${system_libgcc.a} ${system_libgcc_eh.a} ${system_libm.so}
  ${system_libc.so} ${system_crtend.o} ${system_crtn.o})
list(JOIN before "," before)
list(JOIN after "," after)
set_source_files_properties(linker.cpp PROPERTIES COMPILE_DEFINITIONS "LINK_BEFORE=\"${before}\";LINK_AFTER=\"${after}\"")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ktrc_codegen STATIC ${sources})
target_include_directories(ktrc_codegen SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(ktrc_codegen PUBLIC ktrc_ir PRIVATE ${LLD_ELF} ${LLD_COMMON} LLVM ZLIB::ZLIB zstd)
