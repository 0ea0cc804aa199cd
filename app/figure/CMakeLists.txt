bankscope_layer(USES explore SOURCES)
bankscope_folders(plots)
