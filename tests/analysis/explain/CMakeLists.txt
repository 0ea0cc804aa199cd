bankscope_test(explain LINKS analysis SOURCES
  claims_test.cpp
  explain_test.cpp)
