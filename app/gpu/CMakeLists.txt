bankscope_layer(USES explore SOURCES
  cuda_export.cpp
  cuda_expression.cpp
  cuda_instruction.cpp
  fault.cpp
  measure.cpp
  probe.cpp
  probe_process.cpp
  rule_check.cpp
  rule_patterns.cpp
  saved.cpp)
target_link_libraries(gpu PUBLIC protocol)
if(TARGET bankscope-probe)
  add_dependencies(gpu bankscope-probe)
endif()
