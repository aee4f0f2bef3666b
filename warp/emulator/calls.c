/* The table of calls, and the handlers of those that the compiler plants. */
#include "calls.h"

#include "access.h"
#include "fault.h"
#include "fiber.h"
#include "instruction.h"

#include <string.h>

#define CALLER() (*(const frame *)__builtin_frame_address(0))

__attribute__((noinline)) static void report_runaway(frame caller) {
    instruction_enter(caller);
    if (running.steps_left)
        FAULT("out of stack: a thread has %d KiB", (STACK_BYTES - STACK_RESERVE_BYTES) >> 10);
    FAULT("a hang: %llu steps in which no thread exited or reached new memory",
          (unsigned long long)running.launch->device->patience_steps);
}

/* Called at each basic block. */
static void step(void) {
    if (--running.steps_left == 0 ||
        (uintptr_t)__builtin_frame_address(0) < running.stack + STACK_RESERVE_BYTES)
        report_runaway(CALLER());
}

typedef void plain_check(const char *address, size_t bytes, size_t alignment);

__attribute__((noinline)) static void watch_nonlocal(plain_check *check, const char *address,
                                                     size_t bytes, size_t alignment, frame caller) {
    if (bytes == 0 || is_in_module(address))
        return;
    instruction_enter(caller);
    check(address, bytes, alignment);
}

/* Most of what the compiler reports is a thread's own variables, or the kernel's constants. */
#define WATCH(check, address, bytes, alignment)       \
    ((uintptr_t)(address)-running.stack < STACK_BYTES \
         ? (void)0                                    \
         : watch_nonlocal(check, address, bytes, alignment, CALLER()))

#define DEFINE_HANDLER(name, check, bytes, alignment) \
    static void name(const char *address) {           \
        WATCH(check, address, bytes, alignment);      \
    }
/* gcc reports any 16-byte struct that is aligned to 8 as a 16-byte access. */
#define DEFINE_HANDLERS(verb)                           \
    DEFINE_HANDLER(verb##_1, plain_##verb, 1, 1)        \
    DEFINE_HANDLER(verb##_2, plain_##verb, 2, 2)        \
    DEFINE_HANDLER(verb##_4, plain_##verb, 4, 4)        \
    DEFINE_HANDLER(verb##_8, plain_##verb, 8, 8)        \
    DEFINE_HANDLER(verb##_16, plain_##verb, 16, 8)      \
    DEFINE_HANDLER(verb##_packed_2, plain_##verb, 2, 1) \
    DEFINE_HANDLER(verb##_packed_4, plain_##verb, 4, 1) \
    DEFINE_HANDLER(verb##_packed_8, plain_##verb, 8, 1) \
    DEFINE_HANDLER(verb##_packed_16, plain_##verb, 16, 1)
DEFINE_HANDLERS(read)
DEFINE_HANDLERS(write)

static void read_range(const char *address, size_t bytes) {
    WATCH(plain_read, address, bytes, 1);
}

static void write_range(const char *address, size_t bytes) {
    WATCH(plain_write, address, bytes, 1);
}

/* The source may be the launch's parameters, on their way to the thread's stack. */
static void *copy(char *to, const char *from, size_t bytes) {
    if (from != running.launch->params)
        WATCH(plain_read, from, bytes, 1);
    WATCH(plain_write, to, bytes, 1);
    return memmove(to, from, bytes);
}

static void *fill(char *to, int value, size_t bytes) {
    WATCH(plain_write, to, bytes, 1);
    return memset(to, value, bytes);
}

void calls_connect(emulator_call **table) {
#define EMULATOR_ENTRY(result, name, parameters) (emulator_call *)name,
#define COMPILER_ENTRY(symbol, handler) (emulator_call *)handler,
    static emulator_call *const calls[] = {WARP_EMULATOR_CALLS(EMULATOR_ENTRY)
                                               WARP_COMPILER_CALLS(COMPILER_ENTRY)};
    memcpy(table, calls, sizeof calls);
}
