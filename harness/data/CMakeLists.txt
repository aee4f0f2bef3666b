find_package(OpenMP REQUIRED COMPONENTS C)

add_library(harness_data STATIC
  data_spec.c distributions.c element.c layout.c npy.c number.c pattern.c spans.c storage.c tile.c)
target_link_libraries(harness_data PUBLIC harness_base harness_support OpenMP::OpenMP_C)
