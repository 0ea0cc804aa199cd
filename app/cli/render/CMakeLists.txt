target_sources(cli PRIVATE figure_flags.cpp)
