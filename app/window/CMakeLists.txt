bankscope_layer(USES model trace analysis script/run_limits.h script/lex/ sass/listing.h pipeline replay timing profile edit explore grading figure gpu
  lessons toolchain io
  LINKS QScintilla::QScintilla)
set_target_properties(window PROPERTIES AUTOMOC ON)
qt_add_resources(window icon PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${PROJECT_SOURCE_DIR}/resources/bankscope.svg)
if(EMSCRIPTEN)
  target_link_libraries(window PRIVATE Qt6::CorePrivate Qt6::GuiPrivate)
endif()
