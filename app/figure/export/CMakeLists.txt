target_sources(figure PRIVATE
  atomic_file.cpp carried.cpp compose.cpp content.cpp figure.cpp listing.cpp options.cpp plot_panels.cpp)
