add_test(NAME example.hello COMMAND hello)

if(TARGET osg_host)
    add_executable(osg_tests osg_test.cpp)
    sward_configure_target(osg_tests)
    sward_use(osg_tests gtest)
    target_link_libraries(osg_tests PRIVATE osg_host)
    find_program(SWARD_XVFB_RUN xvfb-run REQUIRED)
    # Without -noreset the server restarts as each window closes, and may refuse the next one meanwhile.
    add_test(NAME example.osg COMMAND ${SWARD_XVFB_RUN} --auto-servernum --server-num=170
             "--server-args=-screen 0 640x480x24 -noreset" $<TARGET_FILE:osg_tests>)
endif()
