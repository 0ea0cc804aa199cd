bankscope_test(fixes_panel QT LINKS window_driver SOURCES fixes_panel_test.cpp)
add_dependencies(fixes_panel_test stand-in-probe)
