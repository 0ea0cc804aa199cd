bankscope_layer(USES model trace script/options.h script/handover.h script/lex/ sass/listing.h pipeline gpu/cuda_instruction.h)
