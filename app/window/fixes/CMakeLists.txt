target_sources(window PRIVATE
  fix_finder.cpp
  fix_preview.cpp
  fixes_panel.cpp)
