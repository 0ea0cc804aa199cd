target_sources(cli PRIVATE gpu_flags.cpp measured_report.cpp)
