bankscope_test(explore LINKS explore pipeline SOURCES fix/host_run.cpp fix/scripts.cpp ../script/random/grammar.cpp)
set_source_files_properties(fix/host_run.cpp fix/random_kernels_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS "BANKSCOPE_HOST_COMPILER=\"${CMAKE_CXX_COMPILER}\";BANKSCOPE_HOST_FOLDER=\"${CMAKE_CURRENT_BINARY_DIR}/host\"")
