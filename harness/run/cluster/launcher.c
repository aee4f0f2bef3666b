#include "run/cluster/launcher.h"

#include "run/modules.h"
#include "support/memory.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

int launcher_rank_count(void) {
    /* Open MPI; MPICH and its relatives; srun. Not SLURM_NTASKS, which a batch script has too. */
    static const char *const variables[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
                                            "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < COUNT_OF(variables) && !getenv(NO_MPI_VARIABLE); i++) {
        const char *value = getenv(variables[i]);
        if (value)
            return (int)strtol(value, NULL, 10);
    }
    return 1;
}

warp_status launcher_refuse(const char *cause) {
    return warp_fail(WARP_UNSUPPORTED_FEATURE,
                     "started as one of %d ranks, but %s, so each would do all the work and write "
                     "the same files; start one, or set " NO_MPI_VARIABLE "=1 if that is meant",
                     launcher_rank_count(), cause);
}

static warp_status load_module(const char *path, const mpi_calls **calls) {
    if (access(path, F_OK) != 0)
        return launcher_refuse("this build has no MPI");
    /* Global, since Open MPI's own plug-ins look for its symbols there. */
    void *module = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    *calls = module ? dlsym(module, MPI_CALLS_SYMBOL) : NULL;
    if (*calls)
        return WARP_OK;
    warp_fail(WARP_SYSTEM_ERROR, "MPI does not load (%s)", dlerror());
    return launcher_refuse(warp_error_message());
}

warp_status launcher_start_mpi(const mpi_calls **calls, rank_place *place) {
    char *path = module_path(MPI_MODULE);
    warp_status status = load_module(path, calls);
    free(path);
    if (!*calls)
        return status;
    (*calls)->start(place);
    if (place->count == launcher_rank_count())
        return WARP_OK;
    (*calls)->finish();
    return launcher_refuse("this build's MPI is not the launcher's");
}
