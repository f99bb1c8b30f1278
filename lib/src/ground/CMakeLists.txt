target_sources(sward_core PRIVATE diff.cpp exclusion.cpp exclusion_index.cpp heightfield.cpp lattice.cpp layer.cpp outline.cpp posts.cpp type_weight.cpp)
