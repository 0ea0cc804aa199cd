bankscope_layer(USES script SOURCES
  analysis.cpp
  occupancy.cpp
  report.cpp
  summary.cpp
  tally.cpp)
bankscope_folders(explain replay)
