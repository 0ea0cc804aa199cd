add_library(window_driver STATIC support/window_driver.cpp)
bankscope_use_base(window_driver app_test)
target_link_libraries(window_driver PUBLIC window test_support QScintilla::QScintilla)

bankscope_test(window QT LINKS window_driver SOURCES
  document_test.cpp
  drawing_test.cpp
  editing_test.cpp
  kernel_test.cpp
  picture_test.cpp
  readings_test.cpp
  remembering_test.cpp
  teaching_test.cpp)

add_dependencies(window_test bankscope)

add_subdirectory(exporting)
add_subdirectory(fixes)
add_subdirectory(measuring)
