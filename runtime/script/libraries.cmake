runtime_libraries(libduktape.so)
