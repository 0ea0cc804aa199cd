bankscope_layer(USES model)
