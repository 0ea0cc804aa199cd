target_sources(analysis PRIVATE
  history.cpp
  merger.cpp
  optimiser.cpp
  placement.cpp
  redundancy.cpp
  rewriter.cpp
  sibling_runs.cpp
  stretch_tree.cpp)
