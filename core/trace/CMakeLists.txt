bankscope_layer(USES model SOURCES
  diagnostic.cpp
  numbers.cpp
  text.cpp
  trace.cpp)
