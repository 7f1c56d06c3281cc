runtime_libraries(libminizip.a libz.a libsnappy.a)
