/* The peer modules that come with the program. */
#ifndef HARNESS_PEER_H
#define HARNESS_PEER_H

#include <reduce_peer.h>

/* X(name, backend); the module is libpeer_<name>.so, beside libreduce. */
#define PEERS(X) X(cub, WARP_CUDA) X(rocprim, WARP_HIP)

#endif
