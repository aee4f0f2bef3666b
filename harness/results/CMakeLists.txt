add_library(harness_results STATIC
  labels.c options.c read.c report.c rows.c set.c sheet.c write.c
  compare/compare.c compare/comparison.c compare/document.c compare/match.c compare/present.c
  compare/same_bits.c
  formats/charts.c formats/csv.c formats/gbench.c formats/html.c formats/json.c formats/junit.c
  formats/markdown.c formats/markup.c formats/plot.c
  gate/baseline.c gate/gate.c gate/runs.c gate/statistics.c)
embed_files(harness_results report_style ${CMAKE_CURRENT_SOURCE_DIR}/formats report.css)
target_link_libraries(harness_results PUBLIC harness_support PRIVATE harness_config)

# Built by scripts/gate-trials.
add_library(gate_slowdown MODULE EXCLUDE_FROM_ALL tests/slowdown.c)
target_link_libraries(gate_slowdown PRIVATE reduce ${CMAKE_DL_LIBS})

if(REDUCE_BUILD_TESTS)
  add_library(results_test_commands STATIC tests/commands.c)
  target_link_libraries(results_test_commands PUBLIC harness_results harness_scratch)
  foreach(test test_compare test_formats test_gate test_gate_statistics test_real_results)
    add_unit_test(${test} SOURCES tests/${test}.c LIBRARIES results_test_commands)
  endforeach()
endif()
