# Run with -P. Has SPIRV_CROSS turn each shader in FOLDER into HLSL and MSL. Those with 64-bit atomics are left out, as
# a port can leave them out.
file(GLOB shaders ${FOLDER}/*.spv)
list(FILTER shaders EXCLUDE REGEX "_wide\\.")
list(LENGTH shaders count)
if(count LESS 30)
    message(FATAL_ERROR "${FOLDER} has only ${count} shaders")
endif()
foreach(shader IN LISTS shaders)
    foreach(language "--hlsl;--shader-model;60;--hlsl-support-nonzero-basevertex-baseinstance" "--msl;--msl-version;20100")
        execute_process(COMMAND ${SPIRV_CROSS} ${shader} ${language} OUTPUT_VARIABLE text ERROR_VARIABLE log
                        RESULT_VARIABLE failed)
        if(failed OR NOT text MATCHES " main0?\\(")
            message(SEND_ERROR "${shader} ${language}: ${log}")
        endif()
    endforeach()
endforeach()
