/* Recognising the place in the kernel that a call came from. */
#ifndef EMULATOR_INSTRUCTION_H
#define EMULATOR_INSTRUCTION_H

#include "state.h"

/* Both architectures keep {caller's frame, return address} at the frame pointer. */
typedef struct frame {
    const struct frame *caller;
    const char *return_address;
} frame;

/* These two are only for functions that a kernel calls directly. */
#define CALLER() (*(const frame *)__builtin_frame_address(0))
#define ENTER_INSTRUCTION() instruction_enter(CALLER())

/* Sets the running thread's `at`. */
void instruction_enter(frame innermost);

/* NULL if the launch had too many to number. */
instruction *instruction_numbered(uint16_t number);

static inline bool is_in_module(const void *address) {
    const warp_emulated_kernel *code = running.launch->code;
    return (uintptr_t)address - (uintptr_t)code->image < (uintptr_t)(code->image_end - code->image);
}

#endif
