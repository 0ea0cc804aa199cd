bankscope_test(sweep LINKS explore pipeline SOURCES sweep_test.cpp)
