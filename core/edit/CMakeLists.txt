bankscope_layer(USES analysis SOURCES
  constants.cpp
  diff.cpp
  drawing.cpp
  lane_condition.cpp
  lane_formula.cpp
  lines.cpp
  missing.cpp
  settings.cpp
  slider_range.cpp
  text_edit.cpp
  tokens.cpp)
