add_subdirectory(figure)
add_subdirectory(gpu)
add_subdirectory(lessons)
add_subdirectory(io)
add_subdirectory(cli)
add_subdirectory(window)

add_executable(bankscope main.cpp)
target_link_libraries(bankscope PRIVATE cli window)
