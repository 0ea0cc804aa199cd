bankscope_benchmark(analysis LINKS pipeline SOURCES analysis_benchmark.cpp)
