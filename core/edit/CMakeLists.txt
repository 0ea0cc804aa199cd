bankscope_layer(USES model trace script/lex/ script/options.h script/outline.h)
