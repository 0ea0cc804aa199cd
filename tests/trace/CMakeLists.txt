bankscope_test(trace LINKS trace)
