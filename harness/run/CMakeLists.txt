pkg_check_modules(benchmark REQUIRED IMPORTED_TARGET benchmark>=1.7)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc)

add_library(harness_run STATIC
  channel.c clock.c document.c modules.c peer_modules.c placement.c row.c testbed.c topology.c trial.c
  cli/catalogue.c cli/commands.c cli/devices.c cli/options.c
  cluster/launcher.c cluster/ranks.c cluster/relay.c cluster/share.c cluster/standings.c
  cluster/survey.c
  own/prelude.c own/source_kernel.c own/view.c
  supervisor/agenda.c supervisor/census.c supervisor/child.c supervisor/crew.c supervisor/display.c
  supervisor/interrupt.c supervisor/jobs.c supervisor/ledger.c supervisor/progress.c
  supervisor/site.c supervisor/supervisor.c supervisor/tour.c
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

find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
  message(STATUS "MPI: ${MPI_C_LIBRARIES}")
  add_library(reduce_bench_mpi MODULE cluster/mpi_module.c)
  target_include_directories(reduce_bench_mpi PRIVATE ..)
  target_link_libraries(reduce_bench_mpi PRIVATE MPI::MPI_C)
else()
  message(STATUS "MPI: not found, so the program will refuse to run under mpirun")
endif()

add_executable(reduce-bench main.c)
target_link_libraries(reduce-bench PRIVATE harness_run)
# The modules that it loads when it runs.
add_dependencies(reduce-bench peer_cub peer_rocprim)
foreach(module warp_cuda warp_hip reduce_bench_mpi)
  if(TARGET ${module})
    add_dependencies(reduce-bench ${module})
  endif()
endforeach()

if(REDUCE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
