bankscope_layer(USES model trace script/compiler_facts.h)
