find_library(BOOST_CONTEXT_LIBRARY boost_context REQUIRED)

target_sources(warp PRIVATE
  access.c arithmetic.c atomics.c backend.c barriers.c calls.c cluster.c controls.c fault.c fiber.c
  instruction.c lanes.c launch.c memory.c ordering.c races.c scheduler.c shadow.c source_lines.c
  traffic.c)
target_link_libraries(warp PRIVATE ${BOOST_CONTEXT_LIBRARY})

if(REDUCE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
