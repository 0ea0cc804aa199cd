bankscope_layer(USES model trace pipeline/analysis.h replay edit explore)
target_link_libraries(gpu PUBLIC protocol)
if(TARGET bankscope-probe)
  add_dependencies(gpu bankscope-probe)
endif()
# The JSON library takes as long to compile as the rest of the folder, and only this file includes it.
set_source_files_properties(saved.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
