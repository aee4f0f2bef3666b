add_library(harness_support STATIC
  file.c json.c json_parse.c median.c memory.c process.c table.c terminal.c text.c units.c)
target_link_libraries(harness_support PUBLIC harness_base)
