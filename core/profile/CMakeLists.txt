bankscope_layer(USES model trace analysis script/options.h sass/listing.h pipeline/analysis.h pipeline/kernel_choice.h)
