# Fails if a file under FOLDER includes a header whose path begins with none of ALLOWED ("a/|b/c.h").
file(GLOB_RECURSE sources ${FOLDER}/*.h ${FOLDER}/*.cpp)
foreach(source IN LISTS sources)
  file(STRINGS ${source} includes REGEX "^#include \"[a-z_]+/")
  list(FILTER includes EXCLUDE REGEX "\"(${ALLOWED})")
  if(includes)
    message(FATAL_ERROR "${source} uses a layer that its own does not declare in CMakeLists.txt: ${includes}")
  endif()
endforeach()
