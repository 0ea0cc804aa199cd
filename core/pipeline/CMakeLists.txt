bankscope_layer(USES model trace analysis script estimate sass)
