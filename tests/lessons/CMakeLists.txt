bankscope_test(lessons QT LINKS lessons figure SOURCES
  claims_test.cpp
  format_test.cpp)
