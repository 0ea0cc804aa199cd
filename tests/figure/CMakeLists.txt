add_library(figure_test_support STATIC support/scenes.cpp)
bankscope_use_base(figure_test_support app)
target_link_libraries(figure_test_support PUBLIC figure test_support)

bankscope_test(figure QT LINKS figure_test_support)
