# Fails if a file under FOLDER includes a header of one of the layers in FORBIDDEN ("a|b|c").
file(GLOB_RECURSE sources ${FOLDER}/*.h ${FOLDER}/*.cpp)
foreach(source IN LISTS sources)
  file(STRINGS ${source} wrong REGEX "^#include \"(${FORBIDDEN})/")
  if(wrong)
    message(FATAL_ERROR "${source} depends on a layer that is built on top of it: ${wrong}")
  endif()
endforeach()
