bankscope_test(plots QT LINKS figure SOURCES plots_test.cpp)
