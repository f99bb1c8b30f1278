target_sources(sward_core PRIVATE diff.cpp exclusion.cpp exclusion_index.cpp heightfield.cpp lattice.cpp outline.cpp posts.cpp)
