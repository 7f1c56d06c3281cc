runtime_libraries(libyaml.a)
