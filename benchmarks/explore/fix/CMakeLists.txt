bankscope_benchmark(fix LINKS explore pipeline SOURCES fix_benchmark.cpp)
