#include "cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A file's first or second number. NAN, which fmin ignores, for no file, "max" and -1. */
static double read_number(const char *folder, const char *name, int position) {
    char path[PATH_MAX + 32], text[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return NAN;
    char *rest = fgets(text, sizeof text, file);
    fclose(file);
    long long value = 0;
    for (int i = 0; rest && i <= position; i++)
        value = strtoll(rest, &rest, 10);
    return value > 0 ? (double)value : NAN;
}

static void tighten(cgroup_limits *limits, const char *folder) {
    double cpus = fmin(read_number(folder, "cpu.max", 0) / read_number(folder, "cpu.max", 1),
                       read_number(folder, "cpu.cfs_quota_us", 0) /
                           read_number(folder, "cpu.cfs_period_us", 0));
    double memory_bytes =
        fmin(read_number(folder, "memory.max", 0), read_number(folder, "memory.limit_in_bytes", 0));
    limits->cpus = fmin(limits->cpus, cpus);
    limits->memory_bytes = fmin(limits->memory_bytes, memory_bytes);
}

cgroup_limits cgroup_read_limits(const char *membership, const char *mount) {
    cgroup_limits limits = {INFINITY, INFINITY};
    FILE *file = fopen(membership, "re");
    if (!file)
        return limits;
    /* Lines read "id:controllers:/group". A group is also bound by the groups above it. */
    for (char line[PATH_MAX / 2]; fgets(line, sizeof line, file);) {
        char *group = line;
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (!group)
            continue;
        for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
            *end = '\0';
            char folder[PATH_MAX];
            snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, group);
            tighten(&limits, folder);
        }
    }
    fclose(file);
    return limits;
}
