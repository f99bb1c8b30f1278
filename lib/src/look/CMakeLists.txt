target_sources(sward_core PRIVATE look.cpp mesh.cpp)
