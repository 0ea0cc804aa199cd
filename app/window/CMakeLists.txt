bankscope_layer(USES cli LINKS QScintilla::QScintilla SOURCES
  chrome/style.cpp
  chrome/widgets.cpp
  session.cpp
  site_tracking.cpp
  worker.cpp)
set_target_properties(window PROPERTIES AUTOMOC ON)
bankscope_folders(exporting fixes measuring)
