# Fails if a file under FOLDER includes a header of a layer that is not in ALLOWED ("a|b|c").
file(GLOB_RECURSE sources ${FOLDER}/*.h ${FOLDER}/*.cpp)
foreach(source IN LISTS sources)
  file(STRINGS ${source} includes REGEX "^#include \"[a-z_]+/")
  list(FILTER includes EXCLUDE REGEX "\"(${ALLOWED})/")
  if(includes)
    message(FATAL_ERROR "${source} uses a layer that its own does not declare in CMakeLists.txt: ${includes}")
  endif()
endforeach()
