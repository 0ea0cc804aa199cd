target_sources(window PRIVATE
  copy_figure.cpp export_command.cpp export_dialog.cpp figure_form.cpp figure_preview.cpp remembered_look.cpp
  shell_line.cpp shown_subject.cpp)
