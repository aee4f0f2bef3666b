# The manual's example is its first block of C.
set(manual ${PROJECT_SOURCE_DIR}/docs/primitives.md)
set(example ${CMAKE_CURRENT_BINARY_DIR}/example.cu)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
file(READ ${manual} text)
string(REGEX MATCH "```c\n([^`]*)```" block "${text}")
file(CONFIGURE OUTPUT ${example} CONTENT "@CMAKE_MATCH_1@" @ONLY)

add_unit_test(test_warp_basics SOURCES test_basics.c LIBRARIES runtime_fixture LABELS gpu)
embed_files(test_warp_basics basic_kernels ${CMAKE_CURRENT_SOURCE_DIR} basics.h)
embed_files(test_warp_basics manual_example ${CMAKE_CURRENT_BINARY_DIR} example.cu)

# A user's own file, which may include the runtime's header too.
set(user_options -std=c++17 -O3 -I${PROJECT_SOURCE_DIR}/warp/include -include warp_runtime.h
                 -c ${example})
find_program(NVCC nvcc HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
find_program(HIPCC hipcc HINTS ${ROCM_PATH} ENV ROCM_PATH /opt/rocm PATH_SUFFIXES bin)
add_test(NAME example_compiles_with_nvcc
         COMMAND ${NVCC} -arch=sm_90 -Werror all-warnings ${user_options} -o example_cuda.o)
add_test(NAME example_compiles_with_hipcc
         COMMAND ${HIPCC} --offload-arch=gfx90a --offload-arch=gfx1030 -Wall -Wextra -Werror
                 -Wno-unused-command-line-argument ${user_options} -o example_hip.o)
set_tests_properties(example_compiles_with_nvcc PROPERTIES DISABLED $<NOT:$<BOOL:${NVCC}>>)
set_tests_properties(example_compiles_with_hipcc PROPERTIES DISABLED $<NOT:$<BOOL:${HIPCC}>>
                     ENVIRONMENT HIP_PLATFORM=amd)
