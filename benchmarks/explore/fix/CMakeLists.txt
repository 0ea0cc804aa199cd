bankscope_benchmark(fix LINKS explore SOURCES fix_benchmark.cpp)
