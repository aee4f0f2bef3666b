/* Shared by the kernels of the stream check and the host code that launches them. */
#ifndef STREAM_PARAMS_H
#define STREAM_PARAMS_H

enum { COPY_THREADS = 256 };

typedef struct copy_params {
    unsigned char *to;
    const unsigned char *from; /* may be `to` */
    unsigned long long bytes;
    unsigned char flipped_bits;
} copy_params;

typedef struct delay_params {
    unsigned *sink;
    unsigned steps;
} delay_params;

#endif
