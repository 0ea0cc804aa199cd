bankscope_layer(SOURCES
  arch.cpp
  cost.cpp
  evidence.cpp
  op.cpp
  phases.cpp
  request.cpp
  schedule.cpp)
