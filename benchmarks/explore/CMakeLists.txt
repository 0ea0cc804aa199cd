bankscope_folders(sweep fix)
