add_library(cli_test_support STATIC support/command.cpp)
bankscope_use_base(cli_test_support app)
target_link_libraries(cli_test_support PUBLIC cli test_support)
add_dependencies(cli_test_support bankscope)

bankscope_test(cli QT LINKS cli_test_support figure_test_support gpu_test_support)
