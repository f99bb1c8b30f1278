# Run with -P. Writes OUTPUT, one initialiser of {name, text} for each of FILES ('|' between them). A name is the path
# below the file's `shaders` folder, which is what `#include` in a shader says.
string(REPLACE "|" ";" files "${FILES}")
set(table "")
foreach(file IN LISTS files)
    string(REGEX REPLACE "^.*/shaders/" "" name "${file}")
    file(READ "${file}" text)
    string(APPEND table "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${table}")
