target_sources(cli PRIVATE figure_call.cpp figure_flags.cpp)
