add_subdirectory(figure)
add_subdirectory(gpu)
add_subdirectory(lessons)
add_subdirectory(io)
add_subdirectory(cli)
add_subdirectory(window)

foreach(layer lessons io cli window)
  bankscope_optimise_lightly(${layer})
endforeach()

add_executable(bankscope main.cpp)
bankscope_use_base(bankscope app)
target_link_libraries(bankscope PRIVATE cli window)
