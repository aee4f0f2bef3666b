# embed_files(TARGET SYMBOL BASE_DIR FILE...) compiles text files into TARGET as
# `const warp_file SYMBOL[]` and `const size_t SYMBOL_count`, named by their paths under BASE_DIR.
function(embed_files target symbol base_dir)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  set(paths)
  set(names)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${base_dir})
    list(APPEND paths ${file})
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${base_dir})
    list(APPEND names ${file})
  endforeach()
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DBASE_DIR=${base_dir} "-DNAMES=${names}"
            -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${paths} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  set(table "")
  foreach(name IN LISTS NAMES)
    file(READ ${BASE_DIR}/${name} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" text "${hex}")
    string(APPEND table "    {\"${name}\", \"${text}\"},\n")
  endforeach()
  file(WRITE ${OUTPUT} "#include <warp_runtime.h>\n\nconst warp_file ${SYMBOL}[] = {\n${table}};\n"
                       "const size_t ${SYMBOL}_count = sizeof ${SYMBOL} / sizeof *${SYMBOL};\n")
endif()
