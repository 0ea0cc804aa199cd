bankscope_layer(USES model trace script/options.h sass/listing.h pipeline)
