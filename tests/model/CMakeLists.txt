bankscope_test(model LINKS model SOURCES
  arch_test.cpp
  cost_test.cpp
  measured_test.cpp
  schedule_test.cpp)
