add_library(ktrc_driver_common STATIC cache.cpp command_line.cpp guest_request.cpp installation.cpp measure.cpp pan.cpp)
target_link_libraries(ktrc_driver_common PUBLIC ktrc_runtime)

# `ktrc` itself is small and static, so that a cached run loads neither LLVM nor Xerces.
add_executable(ktrc launcher.cpp bench.cpp bench_report.cpp)
target_link_libraries(ktrc PRIVATE ktrc_driver_common -static-libstdc++ -static-libgcc)
foreach(name IN LISTS KTRC_ALIASES)
  add_custom_command(TARGET ktrc POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink ktrc $<TARGET_FILE_DIR:ktrc>/${name})
endforeach()
add_dependencies(ktrc ktrc-compiler)

file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
file(GLOB inspection CONFIGURE_DEPENDS inspect/*.cpp)
add_executable(ktrc-compiler compiler.cpp compile.cpp ${commands} ${inspection})
compile_by_folder(ktrc-compiler ${inspection})
target_link_libraries(ktrc-compiler PRIVATE ktrc_driver_common ktrc_frontend ktrc_codegen)
target_precompile_headers(ktrc-compiler PRIVATE ${KTRC_STANDARD_HEADERS})
set_target_properties(ktrc-compiler PROPERTIES ${KTRC_LIBRARY_PROGRAM})
add_dependencies(ktrc-compiler ktrc_bitcode)
