pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# add_unit_test(NAME SOURCES file... LIBRARIES target... [LABELS label...]) builds tests/NAME.
# Label "gpu" marks a test that also uses any real GPU it finds. Exit code 77 means skipped.
function(add_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;LABELS")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} PkgConfig::cmocka m)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" SKIP_RETURN_CODE 77)
endfunction()
