add_library(reduce SHARED host/ops.c host/problem.c)
target_include_directories(reduce PUBLIC include)
target_link_libraries(reduce PUBLIC warp)
set_target_properties(reduce PROPERTIES C_VISIBILITY_PRESET hidden)
