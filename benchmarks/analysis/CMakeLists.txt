bankscope_benchmark(analysis LINKS analysis SOURCES analysis_benchmark.cpp)
