runtime_libraries(libcurl.so)
