bankscope_layer(USES figure gpu lessons LINKS CLI11::CLI11 SOURCES
  # The frame
  application.cpp
  command_line.cpp
  console.cpp
  diagnostics.cpp
  flags.cpp
  json.cpp
  parser.cpp
  patterns.cpp
  reading.cpp
  report_json.cpp
  report_text.cpp
  script_input.cpp
  setting_flags.cpp
  table.cpp
  terminal_text.cpp
  # The commands
  analyze.cpp
  check_gpu.cpp
  devices.cpp
  export_cuda.cpp
  fix.cpp
  lessons.cpp
  measure.cpp
  predict.cpp
  render.cpp
  sweep.cpp)
target_link_libraries(cli PUBLIC nlohmann_json::nlohmann_json)
add_subdirectory(gpu)
add_subdirectory(render)
