target_sources(window PRIVATE
  check_dialog.cpp
  cost_card.cpp
  gpu_actions.cpp
  gpu_link.cpp
  gpu_settings.cpp
  gpu_settings_dialog.cpp
  measurement_files.cpp
  measuring.cpp
  measuring_row.cpp
  plot_card.cpp
  plot_view.cpp
  sweeper.cpp)
