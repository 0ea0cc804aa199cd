bankscope_layer(USES explore
  SOURCES canvas.cpp choice.cpp focus.cpp heading.cpp scene.cpp served.cpp text.cpp theme.cpp view.cpp)
bankscope_folders(export plots views)
