bankscope_test(fixes_panel QT LINKS window_driver gpu_test_support SOURCES fixes_panel_test.cpp)
