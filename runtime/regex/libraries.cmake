runtime_libraries(libpcre2-8.a)
