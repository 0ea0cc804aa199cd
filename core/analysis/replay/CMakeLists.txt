target_sources(analysis PRIVATE comparison.cpp plan.cpp replay.cpp wording.cpp)
