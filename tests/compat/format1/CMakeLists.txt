# Worlds as the first release saved them. Every later one must open them and grow the same grass, so neither they nor
# these digests are ever edited.
function(sward_pin_world name region digest)
    set(test Format1.${name}_world_grows_the_same_grass)
    add_test(NAME ${test} COMMAND sward scatter ${CMAKE_CURRENT_SOURCE_DIR}/${name}.toml --region ${region} --digest)
    set_tests_properties(${test} PROPERTIES PASS_REGULAR_EXPRESSION "\"digest\": \"${digest}\"")
endfunction()

sward_pin_world(imported -50,-50,70,50 f2512b8c22d30069)
sward_pin_world(guessed -50,-50,70,50 fd7629c2b9697016)
sward_pin_world(survey -50,-50,70,50 4a91d4606f60bef0)
# From the meadows at the origin out to the mountains.
sward_pin_world(procedural -4000,0,4000,16 091b1eec40830c2a)
