target_sources(figure PRIVATE atomic_file.cpp carried.cpp)
