bankscope_layer(USES trace analysis script estimate)
