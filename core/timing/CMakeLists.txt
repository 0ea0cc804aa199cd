bankscope_layer(USES model trace analysis sass pipeline/analysis.h pipeline/kernel_call.h replay/timing.h)
