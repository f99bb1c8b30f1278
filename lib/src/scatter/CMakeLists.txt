target_sources(sward_core PRIVATE
    instance.cpp
)
