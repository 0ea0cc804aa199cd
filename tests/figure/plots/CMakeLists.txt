bankscope_test(plots QT LINKS figure_test_support SOURCES plots_test.cpp)
