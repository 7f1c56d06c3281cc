runtime_libraries(libsimdjson.so)
