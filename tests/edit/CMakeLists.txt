bankscope_test(edit LINKS edit pipeline)
