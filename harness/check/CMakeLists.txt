pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)

add_library(harness_check STATIC
  buffer.c check.c hunt.c judge.c measure.c oracle.c save.c workbench.c
  probe.c probe_arithmetic.c probe_needles.c probe_patterns.c probe_special.c
  rule.c rule_exact.c rule_exponentials.c rule_moments.c rule_product.c rule_total.c)
target_link_libraries(harness_check PUBLIC harness_data PRIVATE PkgConfig::xxhash)
