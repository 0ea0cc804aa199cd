target_sources(analysis PRIVATE
  branches.cpp
  layout.cpp
  merger.cpp
  optimiser.cpp
  redundancy.cpp
  rewriter.cpp
  stretch_tree.cpp)
