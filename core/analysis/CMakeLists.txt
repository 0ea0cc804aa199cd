bankscope_layer(USES script SOURCES
  analysis.cpp
  occupancy.cpp
  report.cpp
  summary.cpp
  tally.cpp
  unseen_stores.cpp)
bankscope_folders(compiled hazards explain replay)
