bankscope_layer(USES model trace analysis script/options.h pipeline/analysis.h replay timing figure gpu toolchain/options.h)
target_link_libraries(io PUBLIC nlohmann_json::nlohmann_json)
