target_sources(cli PRIVATE check_report.cpp gpu_flags.cpp measured_json.cpp measured_text.cpp)
