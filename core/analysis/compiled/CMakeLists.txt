target_sources(analysis PRIVATE
  branches.cpp
  history.cpp
  merger.cpp
  optimiser.cpp
  placement.cpp
  redundancy.cpp
  rewriter.cpp
  stretch_tree.cpp)
