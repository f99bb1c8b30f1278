target_sources(sward_core PRIVATE settings.cpp)
