target_sources(figure PRIVATE
  atomic_file.cpp carried.cpp compose.cpp content.cpp figure.cpp file_formats.cpp length.cpp listing.cpp options.cpp
  plot_panels.cpp subject.cpp)
