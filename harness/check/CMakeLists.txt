pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)

add_library(harness_check STATIC
  buffer.c call.c check.c entrant.c hunt.c judge.c measure.c nudge.c oracle.c save.c streams.c
  workbench.c
  custom.c laws.c replay.c
  probe.c probe_arithmetic.c probe_custom.c probe_needles.c probe_patterns.c probe_ranking.c
  probe_special.c
  rule.c rule_exact.c rule_exponentials.c rule_moments.c rule_product.c rule_selection.c
  rule_total.c)
embed_files(harness_check check_kernel_files ${CMAKE_CURRENT_SOURCE_DIR}/kernels
            regrouped.h stream_params.h streams.c)
target_link_libraries(harness_check PUBLIC harness_data PRIVATE PkgConfig::xxhash)

if(REDUCE_BUILD_TESTS)
  add_library(check_fixture STATIC tests/fixture.c tests/textbook.c tests/textbook_ops.c
                                   tests/textbook_top_k.c)
  target_link_libraries(check_fixture PUBLIC harness_check data_cases)
  foreach(topic custom faults kernels oracle verdicts)
    add_unit_test(test_check_${topic} SOURCES tests/test_${topic}.c LIBRARIES check_fixture)
  endforeach()
  add_unit_test(test_check_foreign SOURCES tests/test_foreign.c
                LIBRARIES check_fixture Threads::Threads LABELS gpu)
  embed_files(test_check_kernels planted_files ${CMAKE_CURRENT_SOURCE_DIR}/tests/kernels
              planted.c planted.h)
  add_unit_test(test_property SOURCES tests/test_property.c tests/draw.c LIBRARIES check_fixture
                LABELS gpu)
  add_test(NAME test_numpy COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/tests/test_numpy.py
                                   $<TARGET_FILE:reduce-bench>)
  set_tests_properties(test_numpy PROPERTIES SKIP_RETURN_CODE 77)
endif()
