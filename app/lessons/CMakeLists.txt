bankscope_layer(USES trace pipeline/analysis.h replay edit gpu)

set(resources
  lessons/01-banks.md         measurements/banks.json
  lessons/02-strides.md       measurements/strides.json
  lessons/03-broadcast.md     measurements/broadcast.json
  lessons/04-doubles.md       measurements/doubles.json
  lessons/05-wide-loads.md    measurements/wide-loads.json
  lessons/06-structs.md       measurements/structs.json
  lessons/07-transpose.md     measurements/transpose.json
  lessons/08-reverse.md       measurements/reverse.json
  lessons/09-reductions.md    measurements/reductions.json
  lessons/10-profiler.md      measurements/profiler.json
  lessons/11-occupancy.md     measurements/occupancy.json
  lessons/12-atomics.md       measurements/atomics.json
  lessons/13-ldmatrix.md      measurements/ldmatrix.json
  lessons/14-gemm.md          measurements/gemm.json
  lessons/15-histogram.md     measurements/histogram.json
  lessons/16-copies.md        measurements/copies.json)
list(TRANSFORM resources PREPEND ${PROJECT_SOURCE_DIR}/resources/)
qt_add_resources(lessons lessons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})
