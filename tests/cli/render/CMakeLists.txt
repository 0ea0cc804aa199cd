bankscope_test(render QT SOURCES render_test.cpp LINKS cli_test_support figure_test_support)
