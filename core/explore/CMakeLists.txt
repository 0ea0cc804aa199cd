bankscope_layer(USES model trace analysis script/lex/ script/options.h script/outline.h pipeline/analysis.h replay edit)
