# Run by CPack. dpkg-shlibdeps finds what ktrc's programs load; this adds the owners of the files that they open.
execute_process(COMMAND dpkg-query --search ${CPACK_KTRC_SYSTEM_FILES} OUTPUT_VARIABLE owners COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE ":[^\n]*\n" ";" owners "${owners}")
list(REMOVE_DUPLICATES owners)
list(SORT owners)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS ${owners})

# A database's client is loaded only on connecting, and its driver names the package.
file(GLOB_RECURSE drivers ${CMAKE_CURRENT_LIST_DIR}/../../runtime/db/drivers/*)
foreach(driver IN LISTS drivers)
  file(READ ${driver} source)
  if(source MATCHES "ClientLibrary\\(\"[^\"]+\", \"([^\"]+)\"\\)")
    list(APPEND clients ${CMAKE_MATCH_1})
  endif()
endforeach()
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates ${clients})
