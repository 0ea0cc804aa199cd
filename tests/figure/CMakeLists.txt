bankscope_folders(plots)
