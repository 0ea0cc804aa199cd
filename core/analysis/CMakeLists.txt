bankscope_layer(USES script SOURCES
  analysis.cpp
  occupancy.cpp
  report.cpp
  summary.cpp
  tally.cpp
  unseen_stores.cpp)
add_subdirectory(compiled)
add_subdirectory(hazards)
add_subdirectory(explain)
add_subdirectory(replay)
