bankscope_folders(figure gpu lessons cli window)

add_executable(bankscope main.cpp)
target_link_libraries(bankscope PRIVATE window)
