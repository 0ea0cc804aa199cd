bankscope_layer(USES figure gpu lessons LINKS CLI11::CLI11 SOURCES
  # The frame
  command_line.cpp
  console.cpp
  diagnostics.cpp
  flags.cpp
  parser.cpp
  patterns.cpp
  reading.cpp
  report_json.cpp
  report_text.cpp
  script_input.cpp
  table.cpp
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
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS "BANKSCOPE_VERSION=\"${PROJECT_VERSION}\"")
add_subdirectory(gpu)
add_subdirectory(render)
