sward_add_test(scene_tests
    SOURCES frame_renderer_test.cpp landscape_test.cpp layout_test.cpp render_test.cpp scenery_picture_test.cpp
            stage_picture_test.cpp
    LIBRARIES sward_viewer_cli io_fixtures)
sward_use(scene_tests glm json png)
