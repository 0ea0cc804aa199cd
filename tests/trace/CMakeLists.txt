bankscope_test(trace LINKS trace SOURCES builder_test.cpp)
