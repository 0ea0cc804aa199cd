add_library(window_driver STATIC support/window_driver.cpp)
bankscope_use_base(window_driver app_test)
target_link_libraries(window_driver PUBLIC window test_support QScintilla::QScintilla)

bankscope_test(window QT LINKS window_driver cli_test_support figure_test_support gpu_test_support
  SOURCES measuring/gpu_window.cpp)
