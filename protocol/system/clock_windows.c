/* Clocks, the process id and the environment, on Windows. */
#include "system/win32.h"

uint64_t lmsg_clock_steady_ns(void) {
    LARGE_INTEGER count;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (uint64_t)(count.QuadPart / rate.QuadPart * 1000000000 +
                      count.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart);
}

int64_t lmsg_clock_unix_ns(void) {
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return lmsg_unix_ns_of(now);
}

uint32_t lmsg_process_id(void) {
    return GetCurrentProcessId();
}

const char *lmsg_environment(const char *name, lmsg_buffer *storage) {
    lmsg_wide value;
    const DWORD length =
        GetEnvironmentVariableW(lmsg_wide_of(name).text, value.text, LMSG_COUNT_OF(value.text));
    if (length == 0 || length >= LMSG_COUNT_OF(value.text)) {
        return nullptr;
    }
    lmsg_wide_append(storage, value.text);
    return storage->failed ? nullptr : lmsg_buffer_text(storage);
}
