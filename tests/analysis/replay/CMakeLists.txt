bankscope_test(replay LINKS analysis SOURCES replay_test.cpp)
