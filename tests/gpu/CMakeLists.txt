add_library(gpu_test_support STATIC support/plans.cpp support/probes.cpp)
bankscope_use_base(gpu_test_support app)
target_link_libraries(gpu_test_support PUBLIC gpu lessons test_support)
add_dependencies(gpu_test_support stand-in-probe)

bankscope_test(gpu QT LINKS gpu_test_support toolchain)
target_compile_definitions(gpu_test PRIVATE "NVCC=\"${CMAKE_CUDA_COMPILER}\"")

add_executable(record-lessons record_lessons.cpp)
bankscope_use_base(record-lessons app_test)
target_link_libraries(record-lessons PRIVATE gpu_test_support figure)
