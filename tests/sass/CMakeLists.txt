bankscope_test(sass LINKS sass analysis SOURCES assembly.cpp)

add_executable(random_kernels random/generator.cpp random/main.cpp)
bankscope_use_base(random_kernels core_test)
target_link_libraries(random_kernels PRIVATE sass test_support)
add_test(NAME random_kernels COMMAND ${PROJECT_SOURCE_DIR}/tools/check-random-kernels $<TARGET_FILE:random_kernels> 1 2 8)
set_tests_properties(random_kernels PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)

# Compiled here so that it cannot rot; tools/fuzz links it with libFuzzer.
add_library(sass_fuzz_target OBJECT fuzz_target.cpp)
target_link_libraries(sass_fuzz_target PRIVATE sass test_support)
