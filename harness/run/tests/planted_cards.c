#include "run/tests/planted_cards.h"

#include "run/cli/commands.h"
#include "run/cluster/ranks.h"
#include "run/modules.h"
#include "run/testbed.h"
#include "support/memory.h"
#include "support/process.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static bool planted(const char *fault) {
    const char *asked = getenv("PLANTED_FAULT"), *rank = getenv("OMPI_COMM_WORLD_RANK");
    const char *where = rank ? rank : getenv("CUDA_VISIBLE_DEVICES");
    char *here = text_format("%s@%s", fault, where ? where : "");
    bool is_here = asked && strcmp(asked, here) == 0;
    free(here);
    return is_here;
}

__typeof__(module_path) __real_module_path;
__typeof__(ranks_post) __real_ranks_post;
__typeof__(reduce_execute) __real_reduce_execute;
__typeof__(warp_device_count) __real_warp_device_count;
__typeof__(warp_device_open) __real_warp_device_open;

int __wrap_warp_device_count(warp_backend backend) {
    if (backend == WARP_CUDA && !planted("no gpu"))
        return 3;
    if (!backend_is_gpu(backend))
        return __real_warp_device_count(backend);
    warp_fail(WARP_NO_DEVICE, "no card is planted");
    return 0;
}

warp_status __wrap_warp_device_open(warp_backend backend, int index, warp_device **device) {
    WARP_TRY(__real_warp_device_open(backend == WARP_CUDA ? WARP_CPU : backend, index, device));
    warp_device_info *info = (warp_device_info *)warp_device_describe(*device);
    const char *card = getenv("CUDA_VISIBLE_DEVICES");
    if (backend == WARP_CUDA && card)
        snprintf(info->pci_bus_id, sizeof info->pci_bus_id, "ffff:%s:00.0", card);
    return WARP_OK;
}

warp_status __wrap_reduce_execute(reduce_plan *plan, const void *input, void *const *outputs,
                                  warp_stream stream) {
    WARP_TRY(__real_reduce_execute(plan, input, outputs, stream));
    uint32_t *bits = outputs[0];
    /* Probes have whole or special answers, which must be exact; the case's own is in 0.3 to 0.4.
     */
    float value = *(float *)outputs[0];
    *bits ^= planted("wrong") ? 1 << 20 : planted("odd bits") && value > 0.3F && value < 0.4F;
    return WARP_OK;
}

void __wrap_testbed_time(testbed *bed, const workload *load, series *all, size_t count) {
    (void)bed, (void)load;
    for (series *one = all; one < all + count; one++)
        while (one->sample_count < MAX_SAMPLES) /* so that a row travels in many pieces */
            one->samples_ns[one->sample_count++] = planted("slow") ? 2000 : 1000;
}

void __wrap_ranks_post(ranks *team, cJSON *message) {
    bool is_row = json_member(message, "row");
    __real_ranks_post(team, message);
    if (!is_row || !(planted("killed") || planted("stopped")))
        return;
    while (!team->mpi->flush())
        continue;
    session_await("pass");
    raise(planted("killed") ? SIGKILL : SIGSTOP);
}

char *__wrap_module_path(const char *name) {
    return __real_module_path(planted("no mpi") ? "missing" : name);
}

const cJSON *device_at(const outcome *ran, int index) {
    const cJSON *devices = json_member(json_member(ran->document, "environment"), "devices");
    return cJSON_GetArrayItem(devices, index);
}

void assert_standings(const outcome *ran, const char *expected) {
    char *joined = NULL;
    for (const cJSON *device = device_at(ran, 0); device; device = device->next)
        text_append(&joined, " ", "%s",
                    json_member_text(json_member(device, "standing"), "verdict"));
    assert_string_equal(joined, expected);
    free(joined);
}

int planted_cards_main(int argc, char **argv, const struct CMUnitTest *tests, size_t count) {
    if (argc > 1)
        return (int)program_main(argc, argv);
    char *own = process_own_path();
    session_use_program(own);
    free(own);
    unsetenv("CUDA_VISIBLE_DEVICES");
    return _cmocka_run_group_tests("tests", tests, count, scratch_enter, scratch_leave);
}
