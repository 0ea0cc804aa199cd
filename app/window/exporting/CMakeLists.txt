target_sources(window PRIVATE export_dialog.cpp figure_form.cpp figure_preview.cpp)
