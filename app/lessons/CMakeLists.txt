bankscope_layer(USES explore gpu SOURCES
  catalogue.cpp
  lesson.cpp
  variant.cpp)

set(lessons
  01-banks.md
  02-strides.md
  03-broadcast.md
  04-doubles.md
  05-wide-loads.md
  06-structs.md
  07-transpose.md
  08-reverse.md
  09-reductions.md
  10-profiler.md
  11-occupancy.md
  12-atomics.md
  13-ldmatrix.md
  14-gemm.md)
list(TRANSFORM lessons PREPEND ${PROJECT_SOURCE_DIR}/resources/lessons/)
qt_add_resources(lessons lessons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${lessons})
