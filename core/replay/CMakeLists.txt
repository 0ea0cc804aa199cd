bankscope_layer(USES model trace analysis pipeline/analysis.h)
