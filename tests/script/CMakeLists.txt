add_executable(random_expressions random_expressions.cpp)
target_link_libraries(random_expressions PRIVATE fmt::fmt)
set(compiled_expressions ${CMAKE_CURRENT_BINARY_DIR}/compiled_expressions.cpp)
add_custom_command(OUTPUT ${compiled_expressions} COMMAND random_expressions ${compiled_expressions} DEPENDS random_expressions)
# A GPU wraps signed overflow around, and random code earns every warning.
set_source_files_properties(${compiled_expressions} PROPERTIES
  COMPILE_OPTIONS "-fwrapv;-w;-O0;-fno-sanitize=all" SKIP_PRECOMPILE_HEADERS ON)

bankscope_test(script LINKS script SOURCES
  arithmetic_test.cpp
  diagnostics_test.cpp
  language_test.cpp
  limits_test.cpp
  pastes_test.cpp
  requests_test.cpp
  run_helpers.cpp
  setup_test.cpp
  ${compiled_expressions})

# Compiled here so that it cannot rot; tools/fuzz links it with libFuzzer.
add_library(script_fuzz_target OBJECT fuzz_target.cpp)
target_link_libraries(script_fuzz_target PRIVATE script)
