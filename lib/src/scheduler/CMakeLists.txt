target_sources(sward_core PRIVATE
    executor.cpp
)
