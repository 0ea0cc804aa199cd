target_sources(figure PRIVATE
  array_rulers.cpp array_table.cpp array_view.cpp array_window.cpp basic_view.cpp bits_view.cpp chip.cpp columns.cpp
  lane_bits.cpp legend.cpp links.cpp looks.cpp memory_rows.cpp memory_view.cpp wavefront_rows.cpp wavefronts_layout.cpp
  wavefronts_view.cpp)
