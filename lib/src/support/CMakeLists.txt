target_sources(sward_core PRIVATE named_settings.cpp names.cpp numbers.cpp settings.cpp)
