bankscope_layer(USES script SOURCES)
bankscope_folders(explain replay)
