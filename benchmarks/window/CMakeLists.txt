bankscope_benchmark(window LINKS window QScintilla::QScintilla Qt6::Test SOURCES window_benchmark.cpp)
