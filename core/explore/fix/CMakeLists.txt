target_sources(explore PRIVATE
  attempts.cpp
  definitions.cpp
  fix.cpp
  helper.cpp
  layout.cpp
  naming.cpp
  pitch.cpp
  proof.cpp
  rewrite_declaration.cpp
  rewrite_indices.cpp
  search.cpp
  source.cpp
  summary.cpp
  target.cpp
  uses.cpp
  workload.cpp)
