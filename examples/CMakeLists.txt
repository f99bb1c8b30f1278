# Each example is a project of its own. Inside this tree they get its warnings too.
add_subdirectory(hello)
sward_configure_target(hello)

if(SWARD_GL)
    if(SWARD_ASIO)
        add_subdirectory(glfw)
        sward_configure_target(sward_glfw)
    endif()
    add_subdirectory(osg)
    sward_configure_target(osg_host)
    sward_configure_target(sward_osg)
endif()
