add_library(stand_in_gpus STATIC stand_in_gpus.cpp ${PROJECT_SOURCE_DIR}/cuda/server.cpp
  ${PROJECT_SOURCE_DIR}/cuda/grid_rounds.cpp)
bankscope_use_base(stand_in_gpus core)
target_link_libraries(stand_in_gpus PUBLIC protocol model)

# The real probe but for its GPU.
add_executable(stand-in-probe stand_in_probe.cpp)
bankscope_use_base(stand-in-probe core)
target_link_libraries(stand-in-probe PRIVATE stand_in_gpus)

bankscope_test(probe LINKS stand_in_gpus)
