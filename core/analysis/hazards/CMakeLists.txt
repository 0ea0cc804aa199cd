target_sources(analysis PRIVATE
  clashes.cpp
  hazards.cpp
  lane_order.cpp
  race_message.cpp
  touch.cpp
  unwritten.cpp)
