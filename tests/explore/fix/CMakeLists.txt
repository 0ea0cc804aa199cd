bankscope_test(fix LINKS explore pipeline SOURCES
  declining_test.cpp
  kernels_test.cpp
  proof_test.cpp
  rewriting_test.cpp
  scripts.cpp)
