add_subdirectory(figure)
add_subdirectory(gpu)
add_subdirectory(lessons)
add_subdirectory(toolchain)
add_subdirectory(io)
add_subdirectory(window)

foreach(layer gpu lessons toolchain io window)
  bankscope_optimise_lightly(${layer})
endforeach()
bankscope_optimise_lightly(figure app/figure/export app/figure/handout app/figure/plots)

# The browser has no command line, and its program is linked in web/.
if(EMSCRIPTEN)
  return()
endif()

add_subdirectory(cli)
bankscope_optimise_lightly(cli)

add_executable(bankscope main.cpp)
bankscope_use_base(bankscope app)
target_link_libraries(bankscope PRIVATE cli window)
