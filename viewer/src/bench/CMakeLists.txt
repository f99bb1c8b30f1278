sward_add_viewer_part(bench
    SOURCES
        backend_host.cpp
        baseline.cpp
        cut.cpp
        cut_frames.cpp
        drawn_soak.cpp
        edit.cpp
        edit_frames.cpp
        flicker.cpp
        fly.cpp
        frame.cpp
        frame_cost.cpp
        gl_host.cpp
        gpu_scatter.cpp
        gpu_scene.cpp
        host.cpp
        idle.cpp
        memory.cpp
        paced_frames.cpp
        report.cpp
        scale.cpp
        scale_edits.cpp
        scale_streaming.cpp
        scatter.cpp
        soak.cpp
        split_terrain.cpp
        teleport.cpp
        threads.cpp
        yardstick.cpp
    LIBRARIES sward_viewer_stage sward_headless)
target_link_libraries(sward_viewer_bench PRIVATE sward_glad)
sward_use(sward_viewer_bench glm json)
if(SWARD_VULKAN)
    target_sources(sward_viewer_bench PRIVATE backends.cpp vulkan_host.cpp)
    target_link_libraries(sward_viewer_bench PUBLIC sward_headless_vulkan)
    target_compile_definitions(sward_viewer_bench PUBLIC SWARD_WITH_VULKAN)
endif()
