target_sources(analysis PRIVATE reading.h)
