bankscope_benchmark(script LINKS script SOURCES script_benchmark.cpp)
