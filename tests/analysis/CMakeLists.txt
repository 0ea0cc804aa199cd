bankscope_test(analysis LINKS analysis nlohmann_json::nlohmann_json SOURCES
  compiled_test.cpp
  hazards_test.cpp
  kernels_test.cpp
  report_test.cpp)
add_subdirectory(explain)
add_subdirectory(replay)
