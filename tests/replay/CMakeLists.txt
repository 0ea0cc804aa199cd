bankscope_test(replay LINKS replay pipeline SOURCES replay_test.cpp)
