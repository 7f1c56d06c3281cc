runtime_libraries(libutf8proc.a)
