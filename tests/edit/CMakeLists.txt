bankscope_test(edit LINKS edit SOURCES
  formula_test.cpp
  text_edit_test.cpp)
