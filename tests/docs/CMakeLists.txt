bankscope_test(docs QT)
add_dependencies(docs_test bankscope)

add_executable(screenshots screenshots.cpp)
bankscope_use_base(screenshots app_test)
target_link_libraries(screenshots PRIVATE window_driver qt_test_main)
