add_library(reduce SHARED
  host/constants.c host/execute.c host/job.c host/layout.c host/ops.c host/plan.c host/prelude.c
  host/problem.c host/schedule.c host/strategy.c host/tuning.c host/tuning_file.c
  strategies/cpu.c strategies/cpu_prefetch.c strategies/cpu_walks.c
  strategies/gpu.c strategies/gpu_auto.c strategies/gpu_columns.c
  strategies/gpu_rows.c strategies/gpu_short_rows.c)
target_include_directories(reduce PUBLIC include PRIVATE host)
target_link_libraries(reduce PUBLIC warp)
set_source_files_properties(host/tuning.c PROPERTIES
  COMPILE_DEFINITIONS REDUCE_VERSION="${PROJECT_VERSION}")
set_target_properties(reduce PROPERTIES C_VISIBILITY_PRESET hidden)

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS kernels/*.h)
embed_files(reduce reduce_kernel_files ${CMAKE_CURRENT_SOURCE_DIR}/kernels ${kernel_files})

if(REDUCE_BUILD_TESTS)
  add_unit_test(test_planning SOURCES tests/test_planning.c LIBRARIES reduce)
  add_unit_test(test_executing SOURCES tests/test_executing.c LIBRARIES reduce Threads::Threads
                LABELS gpu)
  add_unit_test(test_huge_inputs SOURCES tests/test_huge_inputs.c LIBRARIES reduce)
  add_unit_test(test_tuning SOURCES tests/test_tuning.c LIBRARIES reduce)

  add_executable(row_statistics examples/row_statistics.c)
  target_link_libraries(row_statistics PRIVATE reduce)
  set_target_properties(row_statistics PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME example_row_statistics COMMAND row_statistics)
  set_tests_properties(example_row_statistics PROPERTIES
    PASS_REGULAR_EXPRESSION "means 2.5 10, variances 1.25 0\n")
endif()
