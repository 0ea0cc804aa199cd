bankscope_layer(USES cli LINKS QScintilla::QScintilla SOURCES
  chrome/menus.cpp
  chrome/notice_label.cpp
  chrome/questions.cpp
  chrome/style.cpp
  chrome/widgets.cpp
  commands.cpp
  details_panel.cpp
  document/document.cpp
  document/recovery.cpp
  editor/cuda_lexer.cpp
  editor/editor_marks.cpp
  editor/launch_choices.cpp
  editor/missing_prompts.cpp
  editor/script_choices.cpp
  editor/script_editor.cpp
  editor/script_panel.cpp
  editor/slider_list.cpp
  help.cpp
  launch.cpp
  main_window.cpp
  picture/absence.cpp
  picture/drawing_tool.cpp
  picture/heading_label.cpp
  picture/lane_placer.cpp
  picture/picture_panel.cpp
  picture/request_chooser.cpp
  picture/request_strip.cpp
  picture/view_canvas.cpp
  picture/wavefront_stepper.cpp
  preferences.cpp
  problem_text.cpp
  session.cpp
  site_tracking.cpp
  site_verdict.cpp
  tables/generation_table.cpp
  tables/problem_list.cpp
  tables/row_table.cpp
  tables/site_table.cpp
  teaching/clicker.cpp
  teaching/lesson_panel.cpp
  teaching/lessons_menu.cpp
  worker.cpp
  workspace.cpp)
set_target_properties(window PROPERTIES AUTOMOC ON)
set_source_files_properties(launch.cpp PROPERTIES COMPILE_DEFINITIONS "BANKSCOPE_VERSION=\"${PROJECT_VERSION}\"")
qt_add_resources(window icon PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${PROJECT_SOURCE_DIR}/resources/bankscope.svg)
bankscope_folders(exporting fixes measuring)
