sward_add_test(viewer_tests
    SOURCES command_line_test.cpp controls_test.cpp document_test.cpp editor_test.cpp marks_test.cpp
            panels_test.cpp process.cpp session_test.cpp shot_test.cpp
            viewer_test.cpp window_test.cpp world_test.cpp
    LIBRARIES sward_viewer_window sward_headless io_fixtures)
sward_use(viewer_tests json)
target_compile_definitions(viewer_tests PRIVATE SWARD_PROGRAM="$<TARGET_FILE:sward>")
add_dependencies(viewer_tests sward)
