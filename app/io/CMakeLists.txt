bankscope_layer(USES model trace analysis script/options.h pipeline/analysis.h replay timing profile figure gpu toolchain/options.h
  LINKS ZLIB::ZLIB)
target_link_libraries(io PUBLIC nlohmann_json::nlohmann_json)
