#ifndef HARNESS_CLOCK_H
#define HARNESS_CLOCK_H

#define NS_PER_S 1e9

/* The host's monotonic clock. */
double clock_now_ns(void);

#endif
