bankscope_test(timing LINKS timing)
