/* The ceiling of a document, and binding near a GPU. */
#include "run/document.h"
#include "run/topology.h"

#include "config/tests/quotes.h"
#include "support/json.h"
#include "support/tests/scratch.h"

#include <sched.h>
#include <stdlib.h>

static cJSON *parse(const char *quoted) {
    char *text = with_double_quotes(quoted);
    cJSON *json = cJSON_Parse(text);
    free(text);
    return json;
}

static void large_cold_rows_raise_their_own_devices_ceiling(void **state) {
    (void)state;
    static const struct {
        const char *row;
        double fraction;
    } rows[] = {{"{'backend': 'cuda', 'gb_per_s': 50, 'large_cold': true}", 0.25},
                {"{'backend': 'cuda', 'gb_per_s': 200, 'large_cold': true, 'peer': true}", 1},
                {"{'backend': 'cuda', 'gb_per_s': 800}", 4},
                {"{'backend': 'cpu', 'gb_per_s': 5, 'large_cold': true}", 0.5},
                {"{'backend': 'cpu'}", -1}};
    cJSON *document = document_create();
    document_add_device(document, parse("{'backend': 'cuda', 'read_gb_per_s': 100}"));
    document_add_device(document, parse("{'backend': 'cpu', 'read_gb_per_s': 10}"));
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        document_add_row(document, &(bench_case){.seed = i % 2}, parse(rows[i].row));
    document_finish(document);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const cJSON *row = cJSON_GetArrayItem(json_member(document, "results"), (int)i);
        assert_true(json_number(json_member(row, "ceiling_fraction"), -1) == rows[i].fraction);
    }
    assert_int_equal(cJSON_GetArraySize(json_member(json_member(document, "environment"), "seeds")),
                     2);
    cJSON_Delete(document);
}

#define SETS(cpus, nodes) \
    "cpuset='" cpus "' complete_cpuset='" cpus "' nodeset='" nodes "' complete_nodeset='" nodes "'"
#define PACKAGE(index, bit, devices)                                             \
    "<object type='Package' os_index='" index                                    \
    "' " SETS(bit, bit) ">"                                                      \
                        "<object type='NUMANode' os_index='" index               \
                        "' " SETS(bit, bit) "/>"                                 \
                                            "<object type='PU' os_index='" index \
                                            "' " SETS(bit, bit) "/>" devices "</object>"

/* Two packages of one processor each, with a GPU on the second. */
static const char machine[] =
    "<?xml version='1.0' encoding='UTF-8'?>\n<!DOCTYPE topology SYSTEM 'hwloc2.dtd'>\n"
    "<topology version='2.0'><object type='Machine' os_index='0' " SETS(
        "0x3", "0x3") " allowed_cpuset='0x3' allowed_nodeset='0x3'>" PACKAGE("0", "0x1", "")
        PACKAGE("1", "0x2",
                "<object type='PCIDev' pci_busid='0000:3b:00.0' pci_type='0302 [10de:2330] "
                "[10de:16c1] a1'/>") "</object></topology>\n";

static cpu_set_t current_cpus(void) {
    cpu_set_t cpus;
    assert_int_equal(sched_getaffinity(0, sizeof cpus, &cpus), 0);
    return cpus;
}

static void timing_binds_near_the_gpu_within_taskset(void **state) {
    (void)state;
    cpu_set_t given = current_cpus(), first_only;
    if (!CPU_ISSET(0, &given) || !CPU_ISSET(1, &given))
        skip();
    scratch_write("machine.xml", "%s", machine);
    setenv("HWLOC_XMLFILE", "machine.xml", 1);
    setenv("HWLOC_THISSYSTEM", "1", 1);
    assert_null(neighbourhood_find("0000:99:00.0"));

    neighbourhood *near = neighbourhood_find("0000:3B:00.0");
    assert_string_equal(neighbourhood_cpus(near), "1");
    neighbourhood_enter(near);
    assert_int_equal(topology_usable_threads(), 1);
    assert_int_equal(sched_getcpu(), 1);
    neighbourhood_leave(near);
    assert_true(topology_usable_threads() >= 2);
    neighbourhood_free(near);

    CPU_ZERO(&first_only);
    CPU_SET(0, &first_only);
    assert_int_equal(sched_setaffinity(0, sizeof first_only, &first_only), 0);
    assert_null(neighbourhood_find("0000:3B:00.0"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_cold_rows_raise_their_own_devices_ceiling),
        cmocka_unit_test(timing_binds_near_the_gpu_within_taskset),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
