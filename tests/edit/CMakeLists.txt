bankscope_test(edit LINKS edit pipeline SOURCES
  diff_test.cpp
  drawing_test.cpp
  formula_test.cpp
  settings_test.cpp
  site_tracking_test.cpp
  text_edit_test.cpp)
