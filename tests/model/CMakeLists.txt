bankscope_test(model LINKS model SOURCES
  measured_test.cpp)
