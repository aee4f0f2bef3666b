add_library(warp SHARED runtime/dtype.c runtime/status.c)
target_include_directories(warp PUBLIC include PRIVATE runtime)
set_target_properties(warp PROPERTIES C_VISIBILITY_PRESET hidden)
