add_library(harness_support STATIC
  file.c json.c json_parse.c json_scan.c median.c memory.c process.c table.c terminal.c text.c
  units.c)
target_link_libraries(harness_support PUBLIC harness_base)

if(REDUCE_BUILD_TESTS)
  add_library(harness_scratch STATIC tests/scratch.c)
  target_link_libraries(harness_scratch PUBLIC harness_support PkgConfig::cmocka)
  add_unit_test(test_json SOURCES tests/test_json.c LIBRARIES harness_scratch)
  add_unit_test(test_support SOURCES tests/test_support.c LIBRARIES harness_scratch)
endif()
