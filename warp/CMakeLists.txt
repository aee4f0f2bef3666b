find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc>=2.5)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)

add_public_library(warp
  runtime/cache.c runtime/cgroup.c runtime/cpu_backend.c runtime/cpu_topology.c runtime/device.c
  runtime/dtype.c runtime/files.c runtime/gpu_loader.c runtime/gpu_model.c runtime/host_compiler.c
  runtime/host_library.c runtime/host_queue.c runtime/launch.c runtime/module.c runtime/process.c
  runtime/queue.c runtime/status.c)
target_include_directories(warp PRIVATE runtime)
target_link_libraries(warp PRIVATE OpenMP::OpenMP_C PkgConfig::hwloc PkgConfig::xxhash
                                   Threads::Threads ${CMAKE_DL_LIBS} m)

file(GLOB device_headers CONFIGURE_DEPENDS include/warp.h include/warp/*.h)
embed_files(warp warp_headers ${CMAKE_CURRENT_SOURCE_DIR}/include ${device_headers})

add_subdirectory(emulator)
if(REDUCE_BUILD_TESTS)
  add_subdirectory(runtime/tests)
endif()
add_subdirectory(gpu)
if(REDUCE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
