bankscope_benchmark(gpu LINKS gpu SOURCES gpu_benchmark.cpp)
