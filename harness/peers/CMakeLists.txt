# The modules are plain C. They run nvcc or hipcc when a plan is made, and are a skip without it.
set(runtime ${PROJECT_SOURCE_DIR}/warp/runtime)
find_package(OpenMP REQUIRED COMPONENTS C)
add_library(peer_module OBJECT
  module/choose.c module/layout.c module/load.c module/plan.c module/prelude.c module/toolchain.c
  ${runtime}/cache.c ${runtime}/files.c ${runtime}/host_library.c ${runtime}/process.c)
target_include_directories(peer_module PUBLIC ${runtime} PRIVATE ${xxhash_INCLUDE_DIRS})
target_link_libraries(peer_module PUBLIC harness_support Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(peer_module PROPERTIES C_VISIBILITY_PRESET hidden)

set(instance ${CMAKE_CURRENT_SOURCE_DIR}/instance)
set(common_files instance.h platform.hpp parts.hpp ops.hpp iterators.hpp calls.hpp)
add_library(peer_files OBJECT)
target_link_libraries(peer_files PRIVATE warp)
embed_files(peer_files instance_files ${instance} ${common_files} cub.hpp cub_reproducible.hpp
  rocprim.hpp)

foreach(peer cub rocprim)
  add_library(peer_${peer} MODULE ${peer}.c)
  target_link_libraries(peer_${peer} PRIVATE peer_module peer_files)
  # Its instances are never unloaded, so neither is its list of them.
  target_link_options(peer_${peer} PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL)
endforeach()

# What scripts/peers.py loads.
add_library(python_bridge MODULE python/bridge.c python/contest.c python/heat.c)
target_link_libraries(python_bridge PRIVATE harness_run)
target_link_options(python_bridge PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(python_bridge PROPERTIES C_VISIBILITY_PRESET hidden)

if(REDUCE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
