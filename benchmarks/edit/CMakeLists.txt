bankscope_benchmark(drawing LINKS edit SOURCES drawing_benchmark.cpp)
