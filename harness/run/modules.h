/* The program's optional modules, which lie beside libreduce. */
#ifndef HARNESS_MODULES_H
#define HARNESS_MODULES_H

/* Where lib<name>.so would be; to free. */
char *module_path(const char *name);

#endif
