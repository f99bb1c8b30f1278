# The soak fails if a lap changes the grass. It must also have done all that it is for.
# CTest ignores the exit status of a test that it judges by its output.
add_test(NAME Bench.soak COMMAND sh -c
         [["$0" bench soak --length 2000 --set grass.quality=1 --set grass.cull_scale=0.5 || echo The soak failed]]
         $<TARGET_FILE:sward>)
set_tests_properties(Bench.soak PROPERTIES
    PASS_REGULAR_EXPRESSION
        [["thin_cells_at_the_start": [1-9].*"edits": [1-9].*"cuts": [1-9].*"splits_and_merges": [1-9].*"laps"]]
    FAIL_REGULAR_EXPRESSION "The soak failed")
