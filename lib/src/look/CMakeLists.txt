target_sources(sward_core PRIVATE blade_texture.cpp builtin_plants.cpp flower_recipes.cpp grass_recipes.cpp look.cpp mesh.cpp plant_builder.cpp plant_look.cpp
               plant_textures.cpp preset_plants.cpp preset_recipes.cpp presets.cpp season.cpp)
