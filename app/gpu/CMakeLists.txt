bankscope_layer(USES explore SOURCES
  cuda_export.cpp
  cuda_instruction.cpp
  cuda_expression.cpp
  measure.cpp
  probe.cpp
  probe_process.cpp
  rule_check.cpp
  rule_patterns.cpp
  saved.cpp)
target_link_libraries(gpu PUBLIC protocol)
set_source_files_properties(rule_check.cpp PROPERTIES COMPILE_DEFINITIONS "BANKSCOPE_VERSION=\"${PROJECT_VERSION}\"")
if(TARGET bankscope-probe)
  add_dependencies(gpu bankscope-probe)
endif()

set(recordings_folder ${PROJECT_SOURCE_DIR}/resources/measurements)
file(GLOB recordings CONFIGURE_DEPENDS ${recordings_folder}/*.json)
qt_add_resources(gpu measurements PREFIX /measurements BASE ${recordings_folder} FILES ${recordings})
