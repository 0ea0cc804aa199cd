add_library(gpu_test_support STATIC support/plans.cpp support/probes.cpp)
bankscope_use_base(gpu_test_support app)
target_link_libraries(gpu_test_support PUBLIC gpu lessons test_support)
add_dependencies(gpu_test_support stand-in-probe)

bankscope_test(gpu QT LINKS gpu_test_support SOURCES
  cuda_export_test.cpp
  measure_test.cpp
  probe_test.cpp
  real_gpu_test.cpp
  recording_test.cpp
  saved_test.cpp)
set_source_files_properties(cuda_export_test.cpp PROPERTIES COMPILE_DEFINITIONS "NVCC=\"${CMAKE_CUDA_COMPILER}\"")

add_executable(record-lessons record_lessons.cpp)
target_link_libraries(record-lessons PRIVATE gpu_test_support figure)
