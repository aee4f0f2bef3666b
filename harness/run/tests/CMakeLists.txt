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

file(GLOB tutorial CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/tutorial/*)
add_unit_test(test_tutorial SOURCES test_tutorial.c LIBRARIES run_test_session)
embed_files(test_tutorial tutorial_files ${PROJECT_SOURCE_DIR} docs/tutorial.md ${tutorial})

add_unit_test(test_view SOURCES test_view.c LIBRARIES harness_run)
add_unit_test(test_own_source SOURCES test_own_source.c LIBRARIES run_test_session LABELS gpu)
embed_files(test_own_source source_example ${PROJECT_SOURCE_DIR}/examples/own-kernel
            split_sums.c source.json)
embed_files(test_own_source faulty_source ${CMAKE_CURRENT_SOURCE_DIR}/kernels faulty_source.c)

# With the public headers, to show that a user's library needs nothing else.
add_unit_test(test_own_library SOURCES test_own_library.c LIBRARIES run_test_session LABELS gpu)
embed_files(test_own_library library_files ${PROJECT_SOURCE_DIR}
            examples/own-kernel/cpu_sum.c examples/own-kernel/cpu.json
            examples/own-kernel/cuda_sum.cu examples/own-kernel/cuda.json
            harness/run/tests/kernels/faulty_library.c
            harness/peers/include/reduce_peer.h reduce/include/reduce.h warp/include/warp_runtime.h)

foreach(test test_devices test_ranks)
  add_unit_test(${test} SOURCES ${test}.c planted_cards.c LIBRARIES run_test_session harness_run)
  wrap_calls(${test} module_path ranks_post reduce_execute testbed_time warp_device_count
             warp_device_open)
endforeach()

foreach(backend cpu emu32 emu64)
  foreach(strategy auto all)
    set(test known_answers_${backend}_${strategy})
    add_test(NAME ${test} COMMAND reduce-bench ${configs}/known-answers.json --check-only
                                  --backend ${backend} --strategy ${strategy})
    set_tests_properties(${test} PROPERTIES FAIL_REGULAR_EXPRESSION " [1-9][0-9]* skipped")
  endforeach()
endforeach()
