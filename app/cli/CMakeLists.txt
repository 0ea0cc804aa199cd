bankscope_layer(USES model trace analysis script/options.h pipeline replay edit explore figure gpu lessons io
  LINKS CLI11::CLI11)
