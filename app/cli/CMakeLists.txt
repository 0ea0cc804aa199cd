bankscope_layer(USES model trace script analysis edit explore figure gpu lessons LINKS CLI11::CLI11)
target_link_libraries(cli PUBLIC nlohmann_json::nlohmann_json)
