runtime_libraries(libxml2.so)
