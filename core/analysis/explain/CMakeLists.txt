target_sources(analysis PRIVATE
  conflict_reason.cpp
  explain.cpp
  free_reason.cpp
  stride.cpp
  wording.cpp)
