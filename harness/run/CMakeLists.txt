pkg_check_modules(benchmark REQUIRED IMPORTED_TARGET benchmark>=1.7)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc)

add_library(harness_run STATIC
  channel.c clock.c document.c modules.c peer_modules.c row.c testbed.c topology.c trial.c
  cli/catalogue.c cli/commands.c cli/devices.c cli/options.c
  own/prelude.c own/source_kernel.c own/view.c
  supervisor/agenda.c supervisor/child.c supervisor/crew.c supervisor/display.c
  supervisor/interrupt.c supervisor/jobs.c supervisor/progress.c supervisor/site.c
  supervisor/supervisor.c
  timing/gbench.cc timing/instruments.c timing/probes.c timing/sampler.c timing/stopwatch.c
  tune/search.c tune/tuner.c tune/winners.c
  worker/callees.c worker/output_paths.c worker/primitive_trial.c worker/task.c worker/worker.c)
embed_files(harness_run instrument_files ${CMAKE_CURRENT_SOURCE_DIR}/timing/kernels
            params.h cpu.c gpu.c)
embed_files(harness_run own_kernel_files ${CMAKE_CURRENT_SOURCE_DIR}/own/kernels
            contract.h plan_contract.h)
target_link_libraries(harness_run
  PUBLIC harness_check harness_config harness_primitives harness_results harness_support
  PRIVATE PkgConfig::benchmark PkgConfig::hwloc Threads::Threads ${CMAKE_DL_LIBS})

add_executable(reduce-bench main.c)
target_link_libraries(reduce-bench PRIVATE harness_run)
# The modules that it loads when it runs.
add_dependencies(reduce-bench peer_cub peer_rocprim)
foreach(module warp_cuda warp_hip)
  if(TARGET ${module})
    add_dependencies(reduce-bench ${module})
  endif()
endforeach()

if(REDUCE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
