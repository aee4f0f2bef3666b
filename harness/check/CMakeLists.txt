pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)

add_library(harness_check STATIC
  buffer.c check.c hunt.c judge.c measure.c oracle.c save.c workbench.c
  probe.c probe_arithmetic.c probe_needles.c probe_patterns.c probe_special.c
  rule.c rule_exact.c rule_exponentials.c rule_moments.c rule_product.c rule_total.c)
target_link_libraries(harness_check PUBLIC harness_data PRIVATE PkgConfig::xxhash)

if(REDUCE_BUILD_TESTS)
  add_library(check_fixture STATIC tests/fixture.c tests/textbook.c tests/textbook_ops.c)
  target_link_libraries(check_fixture PUBLIC harness_check harness_config PkgConfig::cmocka)
  add_unit_test(test_check_faults SOURCES tests/test_faults.c LIBRARIES check_fixture)
endif()
