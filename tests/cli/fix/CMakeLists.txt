bankscope_test(fix_command QT LINKS cli_test_support SOURCES fix_command_test.cpp)
