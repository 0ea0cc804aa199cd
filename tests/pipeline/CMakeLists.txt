bankscope_test(pipeline LINKS pipeline nlohmann_json::nlohmann_json)
