bankscope_test(explore LINKS explore pipeline SOURCES fix/scripts.cpp)
