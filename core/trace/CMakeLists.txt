bankscope_layer(USES model SOURCES
  diagnostic.cpp
  source.cpp
  trace.cpp)
