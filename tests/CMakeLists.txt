bankscope_folders(support model trace script analysis edit explore cuda figure gpu lessons cli window docs)
