bankscope_test(model LINKS model)
