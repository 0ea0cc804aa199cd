bankscope_layer(USES model trace analysis script/options.h script/run_limits.h pipeline replay timing profile edit explore grading figure gpu
  lessons toolchain io
  LINKS CLI11::CLI11)
# CLI11 takes as long to compile as a whole unit, and only this file includes it.
set_source_files_properties(parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
