bankscope_test(measuring QT LINKS window_driver gpu_test_support SOURCES
  gpu_dialogs_test.cpp
  run_on_gpu_test.cpp
  gpu_window.cpp)
