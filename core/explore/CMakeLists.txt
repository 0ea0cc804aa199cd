bankscope_layer(USES model trace analysis script/handover.h script/lex/ script/options.h script/outline.h
  sass/listing.h pipeline/analysis.h replay timing edit)
