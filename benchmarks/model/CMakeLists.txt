bankscope_benchmark(model LINKS model SOURCES cost_benchmark.cpp)
