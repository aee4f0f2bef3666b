pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
# Whatever links cmocka also finds assert_status.h.
target_include_directories(PkgConfig::cmocka INTERFACE ${PROJECT_SOURCE_DIR}/warp/tests/include)

# A line for each test, "NAME LABEL...", for machines that have the programs but not CTest's files.
set(test_list ${PROJECT_BINARY_DIR}/tests/list.txt)
file(WRITE ${test_list} "")

# add_unit_test(NAME SOURCES file... LIBRARIES target... [LABELS label...]) builds tests/NAME.
# Label "gpu" marks a test that also uses any real GPU it finds. Exit code 77 means skipped.
function(add_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;LABELS")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} PkgConfig::cmocka m)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" SKIP_RETURN_CODE 77)
  list(JOIN arg_LABELS " " labels)
  file(APPEND ${test_list} "${name} ${labels}\n")
endfunction()
