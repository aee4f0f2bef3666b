set(configs ${PROJECT_SOURCE_DIR}/configs)

# The test's own __wrap_NAME takes the place of each function named.
function(wrap_calls test)
  list(TRANSFORM ARGN PREPEND LINKER:--wrap=)
  target_link_options(${test} PRIVATE ${ARGN})
endfunction()

add_unit_test(test_timing SOURCES test_timing.c fake_gpu.c LIBRARIES harness_run)
wrap_calls(test_timing clock_now_ns warp_launch warp_event_record warp_event_elapsed_ns warp_fill)
add_unit_test(test_instruments SOURCES test_instruments.c LIBRARIES harness_run LABELS gpu)
add_unit_test(test_environment SOURCES test_environment.c LIBRARIES harness_run harness_scratch)

add_library(run_test_session STATIC session.c)
target_link_libraries(run_test_session PUBLIC harness_scratch)
add_dependencies(run_test_session reduce-bench)

add_unit_test(test_program SOURCES test_program.c LIBRARIES run_test_session LABELS gpu)
file(GLOB ready_configs CONFIGURE_DEPENDS ${configs}/*.json)
embed_files(test_program ready_configs ${configs} ${ready_configs})

add_unit_test(test_recovery SOURCES test_recovery.c LIBRARIES run_test_session harness_run)
wrap_calls(test_recovery gbench_run peer_load reduce_execute reduce_plan_create warp_device_wait
           warp_stream_create warp_stream_wait)

add_unit_test(test_search SOURCES test_search.c LIBRARIES harness_run harness_scratch)
add_unit_test(test_tune SOURCES test_tune.c LIBRARIES run_test_session harness_run)
wrap_calls(test_tune reduce_execute testbed_is_timed testbed_time)

add_unit_test(test_compile SOURCES test_compile.c LIBRARIES run_test_session)
embed_files(test_compile quick_config ${configs} quick.json)

foreach(backend cpu emu32 emu64)
  foreach(strategy auto all)
    set(test known_answers_${backend}_${strategy})
    add_test(NAME ${test} COMMAND reduce-bench ${configs}/known-answers.json --check-only
                                  --backend ${backend} --strategy ${strategy})
    set_tests_properties(${test} PROPERTIES FAIL_REGULAR_EXPRESSION " [1-9][0-9]* skipped")
  endforeach()
endforeach()
