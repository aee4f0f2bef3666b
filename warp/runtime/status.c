#include <warp_runtime.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_BYTES = 4096 };

static _Thread_local char latest_message[MESSAGE_BYTES];

static const struct {
    const char *name, *meaning;
} statuses[] = {
#define ROW(name, meaning) {#name, meaning},
    WARP_STATUSES(ROW)
#undef ROW
};

static bool is_status(warp_status status) {
    return (size_t)status < sizeof statuses / sizeof *statuses;
}

const char *warp_status_name(warp_status status) {
    return is_status(status) ? statuses[status].name : "UNKNOWN";
}

const char *warp_status_meaning(warp_status status) {
    return is_status(status) ? statuses[status].meaning : "unknown status";
}

const char *warp_error_message(void) {
    return latest_message;
}

warp_status warp_fail(warp_status status, const char *format, ...) {
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(latest_message, message, strlen(message) + 1);
    return status;
}
