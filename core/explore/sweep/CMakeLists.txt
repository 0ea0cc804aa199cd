target_sources(explore PRIVATE sweep.cpp variation.cpp)
