runtime_libraries(libutf8proc.a libmd.a libz.a)
