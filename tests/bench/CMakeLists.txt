# The soak fails if a lap changes the grass. It must also have done all that it is for.
add_test(NAME Bench.soak COMMAND sward bench soak --length 2000 --set grass.quality=1 --set grass.cull_scale=0.5)
set_tests_properties(Bench.soak PROPERTIES FAIL_REGULAR_EXPRESSION
                     "\"(thin_cells_at_the_start|edits|cuts|splits_and_merges)\": 0,")
