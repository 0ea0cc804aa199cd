bankscope_layer(USES explore
  SOURCES alt_text.cpp canvas.cpp choice.cpp comparison.cpp focus.cpp heading.cpp lane_list.cpp picture.cpp
    row_swizzle.cpp scene.cpp served.cpp text.cpp theme.cpp view.cpp)
add_subdirectory(export)
add_subdirectory(plots)
add_subdirectory(views)
