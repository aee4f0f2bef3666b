/* Connects a loaded module to the emulator. */
#ifndef EMULATOR_CALLS_H
#define EMULATOR_CALLS_H

typedef void emulator_call(void);

/* Fills in the module's table warp_emulator_calls. */
void calls_connect(emulator_call **table);

#endif
