/* The table of calls, and the handlers of those that the compiler plants. */
#include "calls.h"

#include "access.h"
#include "fault.h"
#include "fiber.h"
#include "instruction.h"

#include <string.h>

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

/* UndefinedBehaviorSanitizer's description of a pointer's use. */
typedef struct pointer_check {
    const char *file;
    uint32_t line, column;
    const void *type;
    uint8_t log2_alignment;
} pointer_check;

static void misaligned(const pointer_check *check, uintptr_t address) {
    const size_t alignment = (size_t)1 << check->log2_alignment;
    ENTER_INSTRUCTION();
    FAULT("misaligned: a pointer %zu bytes past a multiple of %zu, which its type needs",
          (size_t)(address % alignment), alignment);
}

typedef void plain_check(const char *address, size_t bytes);

__attribute__((noinline)) static void watch_nonlocal(plain_check *check, const char *address,
                                                     size_t bytes, frame caller) {
    if (bytes == 0 || is_in_module(address))
        return;
    instruction_enter(caller);
    check(address, bytes);
}

/* Most of what the compiler reports is a thread's own variables. */
#define WATCH(check, address, bytes)                  \
    ((uintptr_t)(address)-running.stack < STACK_BYTES \
         ? (void)0                                    \
         : watch_nonlocal(check, address, bytes, CALLER()))

#define DEFINE_HANDLERS(bytes)                       \
    static void read_##bytes(const char *address) {  \
        WATCH(plain_read, address, bytes);           \
    }                                                \
    static void write_##bytes(const char *address) { \
        WATCH(plain_write, address, bytes);          \
    }
DEFINE_HANDLERS(1)
DEFINE_HANDLERS(2)
DEFINE_HANDLERS(4)
DEFINE_HANDLERS(8)
DEFINE_HANDLERS(16)

static void read_range(const char *address, size_t bytes) {
    WATCH(plain_read, address, bytes);
}

static void write_range(const char *address, size_t bytes) {
    WATCH(plain_write, address, bytes);
}

/* The source may be the launch's parameters, on their way to the thread's stack. */
static void *copy(char *to, const char *from, size_t bytes) {
    if (from != running.launch->params)
        WATCH(plain_read, from, bytes);
    WATCH(plain_write, to, bytes);
    return memmove(to, from, bytes);
}

static void *fill(char *to, int value, size_t bytes) {
    WATCH(plain_write, to, bytes);
    return memset(to, value, bytes);
}

void calls_connect(emulator_call **table) {
#define EMULATOR_ENTRY(result, name, parameters) (emulator_call *)name,
#define COMPILER_ENTRY(symbol, handler) (emulator_call *)handler,
    static emulator_call *const calls[] = {WARP_EMULATOR_CALLS(EMULATOR_ENTRY)
                                               WARP_COMPILER_CALLS(COMPILER_ENTRY)};
    memcpy(table, calls, sizeof calls);
}
