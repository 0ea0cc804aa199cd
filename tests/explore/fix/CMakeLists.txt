bankscope_test(fix LINKS explore SOURCES
  kernels_test.cpp
  proof_test.cpp
  rewriting_test.cpp)
