bankscope_layer(USES model trace)
