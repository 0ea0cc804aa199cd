bankscope_layer(USES explore SOURCES choice.cpp theme.cpp)
bankscope_folders(export plots views)
