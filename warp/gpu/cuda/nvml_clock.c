/* NVML comes with the driver, and toolkits from pip lack its header, so its three calls are
 * declared here and looked up on first use. Each gives 0 on success. */
#include "nvml_clock.h"

#include <dlfcn.h>

enum { NVML_CLOCK_SM = 1 };

typedef int init_call(void);
typedef int find_card_call(const char *pci_bus_id, void **card);
typedef int read_clock_call(void *card, int clock, unsigned *mhz);

static find_card_call *find_card;
static read_clock_call *read_clock;

static void load_nvml(void) {
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    init_call *init = library ? (init_call *)dlsym(library, "nvmlInit_v2") : NULL;
    if (!init || init() != 0)
        return;
    find_card = (find_card_call *)dlsym(library, "nvmlDeviceGetHandleByPciBusId_v2");
    read_clock = (read_clock_call *)dlsym(library, "nvmlDeviceGetClockInfo");
}

uint32_t nvml_clock_khz(warp_device *device) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_nvml);
    void *card = NULL;
    unsigned mhz = 0;
    bool known = find_card && read_clock && find_card(device->info.pci_bus_id, &card) == 0 &&
                 read_clock(card, NVML_CLOCK_SM, &mhz) == 0;
    return known ? mhz * 1000 : 0;
}
