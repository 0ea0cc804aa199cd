bankscope_layer(USES model trace analysis pipeline/analysis.h replay edit grading figure gpu)

file(GLOB resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/lessons/* ${PROJECT_SOURCE_DIR}/resources/exercises/*
  ${PROJECT_SOURCE_DIR}/resources/measurements/*)
qt_add_resources(lessons lessons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})
