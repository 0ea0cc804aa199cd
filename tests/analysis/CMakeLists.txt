bankscope_folders(explain replay)
