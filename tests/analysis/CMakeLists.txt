bankscope_test(analysis LINKS analysis)
