runtime_libraries(libz.a libsnappy.a libxml2.so)
