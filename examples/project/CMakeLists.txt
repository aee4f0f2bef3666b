# A project that uses libreduce, either installed or fetched:
#
#   cmake -B build -DCMAKE_PREFIX_PATH=PREFIX
#   cmake -B build -DREDUCE_GIT_URL=URL -DREDUCE_GIT_TAG=TAG
cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES C)

if(REDUCE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(reduce GIT_REPOSITORY ${REDUCE_GIT_URL} GIT_TAG ${REDUCE_GIT_TAG})
  FetchContent_MakeAvailable(reduce)
else()
  find_package(reduce 0.1 REQUIRED)
endif()

add_executable(cpu_sum cpu_sum.c)
target_link_libraries(cpu_sum PRIVATE reduce::reduce)

option(WITH_CUDA "Build the CUDA example too" OFF)
if(WITH_CUDA)
  enable_language(CUDA)
  add_executable(cuda_sum cuda_sum.cu)
  target_link_libraries(cuda_sum PRIVATE reduce::reduce)
  set_target_properties(cuda_sum PROPERTIES CUDA_STANDARD 17)
endif()
