add_library(reduce SHARED
  host/constants.c host/execute.c host/job.c host/layout.c host/ops.c host/plan.c host/prelude.c
  host/problem.c host/schedule.c host/strategy.c
  strategies/cpu.c strategies/gpu.c strategies/gpu_auto.c strategies/gpu_columns.c
  strategies/gpu_rows.c strategies/gpu_short_rows.c)
target_include_directories(reduce PUBLIC include PRIVATE host)
target_link_libraries(reduce PUBLIC warp)
set_target_properties(reduce PROPERTIES C_VISIBILITY_PRESET hidden)

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS kernels/*.h)
embed_files(reduce reduce_kernel_files ${CMAKE_CURRENT_SOURCE_DIR}/kernels ${kernel_files})

if(REDUCE_BUILD_TESTS)
  add_unit_test(test_planning SOURCES tests/test_planning.c LIBRARIES reduce)
  add_unit_test(test_executing SOURCES tests/test_executing.c LIBRARIES reduce Threads::Threads
                LABELS gpu)
  add_unit_test(test_huge_inputs SOURCES tests/test_huge_inputs.c LIBRARIES reduce)
endif()
