bankscope_layer(SOURCES
  arch.cpp
  cost.cpp
  op.cpp
  phases.cpp
  request.cpp
  schedule.cpp)
