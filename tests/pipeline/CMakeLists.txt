bankscope_test(pipeline LINKS pipeline nlohmann_json::nlohmann_json SOURCES
  analyze_test.cpp estimate_test.cpp hazards_test.cpp kernels_test.cpp)
