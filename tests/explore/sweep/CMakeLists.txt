bankscope_test(sweep LINKS explore SOURCES sweep_test.cpp)
