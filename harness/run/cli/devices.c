/* `reduce-bench devices`. It starts no worker, so it may open devices itself. */
#include "run/cli/commands.h"

#include "run/topology.h"
#include "support/json.h"
#include "support/terminal.h"
#include "support/units.h"

static void print_text(const char *label, const char *text) {
    if (*text)
        terminal_print(stdout, TONE_PLAIN, "  %-16s %s\n", label, text);
}

static void print_count(const char *label, double count) {
    print_text(label, count > 0 ? format_exact(count).text : "");
}

static void print_bytes(const char *label, double bytes) {
    print_text(label, bytes > 0 ? format_bytes(bytes).text : "");
}

static void print_host(void) {
    cJSON *host = topology_describe();
    terminal_print(stdout, TONE_HEADING, "host: %s\n", json_member_text(host, "cpu"));
    print_text("system", json_member_text(host, "system"));
    print_count("packages", json_member_number(host, "packages"));
    print_count("NUMA nodes", json_member_number(host, "numa_nodes"));
    print_count("cores", json_member_number(host, "cores"));
    print_count("threads", json_member_number(host, "threads"));
    print_count("usable threads", json_member_number(host, "usable_threads"));
    print_bytes("memory", json_member_number(host, "memory_bytes"));
    cJSON_Delete(host);
}

static void print_features(const warp_device *device) {
    printf("  %-16s", "features");
    for (warp_feature feature = 0; feature < WARP_FEATURE_END; feature++)
        if (warp_device_supports(device, feature))
            printf(" %s", warp_feature_name(feature));
    putchar('\n');
}

static void print_device(const warp_device *device) {
    const warp_device_info *info = warp_device_describe(device);
    terminal_print(stdout, TONE_HEADING, "\n%s %d: %s\n", warp_backend_name(info->backend),
                   info->index, info->name);
    print_text("target", info->target);
    print_text("driver", info->driver);
    print_text("compiler", info->compiler);
    print_count("processors", info->processors);
    print_count("clock, MHz", info->clock_khz / 1e3);
    print_count("warp lanes", info->warp_lanes);
    print_bytes("widest load", info->vector_bytes);
    if (warp_device_supports(device, WARP_FEATURE_WARPS)) {
        print_count("block threads", info->max_block_threads);
        print_bytes("shared memory", (double)info->max_block_shared_bytes);
    }
    print_bytes("last-level cache", (double)info->cache_bytes);
    print_bytes("memory", (double)info->memory_bytes);
    print_text("PCI bus", info->pci_bus_id);
    neighbourhood *near = neighbourhood_find(info->pci_bus_id);
    print_text("near CPUs", neighbourhood_cpus(near));
    neighbourhood_free(near);
    print_features(device);
}

static void print_backend(warp_backend backend) {
    int count = warp_device_count(backend);
    if (count == 0)
        terminal_print(stdout, TONE_QUIET, "\n%s: absent: %s\n", warp_backend_name(backend),
                       warp_error_message());
    for (int index = 0; index < count; index++) {
        warp_device *device;
        if (warp_device_open(backend, index, &device) != WARP_OK) {
            terminal_print(stdout, TONE_WARNING, "\n%s %d: cannot be used: %s\n",
                           warp_backend_name(backend), index, warp_error_message());
            continue;
        }
        print_device(device);
        warp_device_close(device);
    }
}

void print_devices(void) {
    print_host();
    for (warp_backend backend = 0; backend < WARP_BACKEND_END; backend++)
        print_backend(backend);
}
