bankscope_folders(gpu render fix lessons)
