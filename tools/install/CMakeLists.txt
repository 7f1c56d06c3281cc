# An installation has the layout of the build folder, and finds its parts relative to itself.
install(TARGETS ktrc DESTINATION bin)
foreach(name IN LISTS KTRC_ALIASES)
  install(FILES $<TARGET_FILE_DIR:ktrc>/${name} DESTINATION bin)
endforeach()
install(TARGETS ktrc-compiler ktrc-plugin-compiler DESTINATION lib/ktrc)
install(DIRECTORY ${KTRC_LIBRARY_DIR} DESTINATION lib PATTERN ktrc-*compiler EXCLUDE)

add_custom_command(OUTPUT ktrc.1 ktrc.bash DEPENDS ktrc ktrc-compiler
  COMMAND ktrc help --man > ktrc.1
  COMMAND ktrc help --bash > ktrc.bash)
add_custom_target(ktrc_help ALL DEPENDS ktrc.1 ktrc.bash)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ktrc.1 DESTINATION share/man/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ktrc.bash DESTINATION share/bash-completion/completions RENAME ktrc)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/ktrc)
install(FILES ../../README.md ../../CHANGELOG.md ../../LICENSE copyright DESTINATION share/doc/ktrc)
# The text of GCC's exception, where its own installation has it.
cmake_path(SET gcc_licence NORMALIZE ${gcc_folder}/../../../../share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION)
install(FILES ${gcc_licence} DESTINATION lib/ktrc/gcc OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The ktrc maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compiler for Pentaho Data Integration (Kettle) files")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "ktrc turns .ktr and .kjb files into small native executables that need no JVM.\nIts pan and kitchen take PDI's command lines.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# A newsreader, which also has /usr/bin/pan.
set(CPACK_DEBIAN_PACKAGE_CONFLICTS pan)
get_property(CPACK_KTRC_SYSTEM_FILES GLOBAL PROPERTY KTRC_SYSTEM_FILES)
list(APPEND CPACK_KTRC_SYSTEM_FILES /usr/share/zoneinfo/tzdata.zi)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/dependencies.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
