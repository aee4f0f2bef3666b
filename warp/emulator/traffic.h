/* Counts sectors and bank conflicts. Lanes run one after another, so a warp's requests are pieced
 * together: within a round, each lane's nth access at an instruction joins the nth request. */
#ifndef EMULATOR_TRAFFIC_H
#define EMULATOR_TRAFFIC_H

#include "state.h"

/* One access of up to 16 bytes by the running thread. It may wait for the other lanes to catch up.
 */
void traffic_record(const region *memory, const char *address, size_t bytes, bool is_store);
void traffic_end_round(void);

#endif
