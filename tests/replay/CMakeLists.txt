bankscope_test(replay LINKS replay pipeline)
