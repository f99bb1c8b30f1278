target_sources(sward_core PRIVATE diff.cpp exclusion.cpp heightfield.cpp lattice.cpp outline.cpp posts.cpp)
