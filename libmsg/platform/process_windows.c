/* The process, on Windows: its name and processor, and its end. It has no fork, and no handle is
 * inherited unless that is asked for. */
#include "platform/platform.h"

#include "system/win32.h"

#include <cpuid.h>
#include <stdatomic.h>

static void (*_Atomic on_exit_call)(void);
static bool in_library;

bool lmsg_cycle_counter_is_steady(void) {
    enum {
        POWER_LEAF = 7,
        INVARIANT_BIT = 1 << 8
    };
    unsigned a, b, c, d;
    return __get_cpuid(0x80000000U | POWER_LEAF, &a, &b, &c, &d) && (d & INVARIANT_BIT);
}

void lmsg_program_name(lmsg_buffer *out) {
    lmsg_wide path = {};
    GetModuleFileNameW(nullptr, path.text, LMSG_COUNT_OF(path.text) - 1);
    wchar_t *slash = wcsrchr(path.text, L'\\');
    wchar_t *name = slash ? slash + 1 : path.text;
    name[wcscspn(name, L".")] = L'\0';
    lmsg_wide_append(out, name);
}

/* Pipes share one name space among all users. The run's id keeps anyone from taking the name first.
 */
void lmsg_default_address(lmsg_buffer *out, const char *stem, const char *run) {
    lmsg_buffer_printf(out, "pipe:lmsg-%s.%s", strrchr(stem, '/') + 1, run);
}

void lmsg_at_exit(void (*ending)(void)) {
    atomic_store(&on_exit_call, ending);
}

static void at_exit(void) {
    void (*const ending)(void) = atomic_load(&on_exit_call);
    if (ending) {
        ending();
    }
}

__attribute__((destructor(101))) static void at_exit_of_program(void) {
    if (!in_library) {
        at_exit();
    }
}

/* A DLL's destructors run after Windows has killed every other thread, libmsg's too. So a DLL stays
 * loaded and joins the exit handlers of the program's C library, whichever that is. */
__attribute__((constructor(101))) static void prepare_library(void) {
    static const struct {
        const wchar_t *file;
        const char *function;
    } registrars[] = {{L"ucrtbase.dll", "_crt_atexit"}, {L"msvcrt.dll", "atexit"}};
    HMODULE self = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (const wchar_t *)(void *)&in_library, &self);
    in_library = self != GetModuleHandleW(nullptr);
    for (size_t i = 0; in_library && i < LMSG_COUNT_OF(registrars); i++) {
        HMODULE library = GetModuleHandleW(registrars[i].file);
        FARPROC add = library ? GetProcAddress(library, registrars[i].function) : nullptr;
        if (add) {
            ((int (*)(void (*)(void)))(void (*)(void))add)(at_exit);
        }
    }
}

void lmsg_at_fork(void (*)(void), void (*)(bool in_child)) {
}

lmsg_file lmsg_descriptor_adopt(lmsg_file file) {
    return file;
}

void lmsg_descriptor_forget(lmsg_file) {
}

void lmsg_standard_error_write(lmsg_slice text) {
    DWORD written;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), text.data, (DWORD)text.length, &written, nullptr);
}

uint32_t lmsg_libuv_guard_begin(void) {
    return GetErrorMode();
}

void lmsg_libuv_guard_end(uint32_t guard) {
    SetErrorMode(guard);
}

bool lmsg_descriptors_are_spare(void) {
    return true;
}
