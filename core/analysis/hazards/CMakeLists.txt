target_sources(analysis PRIVATE
  clashes.cpp
  hazards.cpp
  race_message.cpp
  touch.cpp
  unwritten.cpp)
