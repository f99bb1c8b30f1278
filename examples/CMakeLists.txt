# Each example is a project of its own. Inside this tree they get its warnings too.
add_subdirectory(hello)
sward_configure_target(hello)

if(SWARD_GL)
    add_subdirectory(osg)
    sward_configure_target(osg_host)
    sward_configure_target(sward_osg)
endif()
