target_sources(window PRIVATE
  diff_view.cpp
  fix_finder.cpp
  fix_preview.cpp
  fixes_panel.cpp)
