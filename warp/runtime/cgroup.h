/* The limits that control groups, of version 1 or 2, put on this process. hwloc reads neither. */
#ifndef WARP_CGROUP_H
#define WARP_CGROUP_H

/* INFINITY where there is none. */
typedef struct cgroup_limits {
    double cpus;
    double memory_bytes;
} cgroup_limits;

/* `membership` is /proc/self/cgroup and `mount` is /sys/fs/cgroup, except in tests. */
cgroup_limits cgroup_read_limits(const char *membership, const char *mount);

#endif
