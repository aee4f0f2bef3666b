/* The strategies whose rows are another library's, and so never set an exit code. */
#ifndef HARNESS_PEER_NAMES_H
#define HARNESS_PEER_NAMES_H

#include "peers/peer.h"

/* Those that scripts/peers.py runs, then the modules. */
static const char *const PEER_NAMES[] = {"torch", "cupy", "numpy",
#define PEER_NAME(name, backend) #name,
                                         PEERS(PEER_NAME)
#undef PEER_NAME
};

#endif
