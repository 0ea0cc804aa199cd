bankscope_test(analysis LINKS analysis SOURCES hazards_test.cpp report_test.cpp)
add_subdirectory(explain)
