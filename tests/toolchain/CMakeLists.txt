bankscope_test(toolchain QT LINKS toolchain nlohmann_json::nlohmann_json)
add_dependencies(toolchain_test bankscope)
# It times no GPU, so it may run beside those that do.
set_tests_properties(toolchain PROPERTIES RESOURCE_LOCK "")
