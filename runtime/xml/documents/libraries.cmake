runtime_libraries(libexslt.so libxslt.so libxml2.so)
