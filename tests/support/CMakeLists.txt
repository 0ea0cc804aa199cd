add_library(test_support STATIC files.cpp records.cpp)
bankscope_use_base(test_support core)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_support PUBLIC model PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PRIVATE
  "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"" "BIN_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")

add_library(qt_test_main STATIC qt_main.cpp)
bankscope_use_base(qt_test_main app_test)
