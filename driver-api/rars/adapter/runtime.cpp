/* Stands between a robot and the C and C++ libraries. The build passes the linker `--wrap` for each
 * function here, which sends the robot's calls of `name` to `__wrap_name` and lets `__real_name`
 * reach the library. */

#include <stdarg.h>

#include "adapter.h"

extern "C" FILE* __real_fopen(const char* name, const char* mode);

namespace race_rars {

const char* home = ".";

namespace {

/* The file that a robot means. Robots name theirs as on DOS, and from where RARS ran: in any letter
 * case, with backslashes, and with or without the folder `robots`. The data files are at home in
 * small letters. A file that is nowhere gets its bare name, to be created there. */
class FileName {
public:
    explicit FileName(const char* given) {
        if (finds("", given ? given : "")) return;
        char plain[1024];
        snprintf(plain, sizeof plain, "%s", given);
        const char* bare = plain;
        for (char* letter = plain; *letter; letter++) {
            *letter = *letter == '\\' ? '/' : small_letter(*letter);
            if (*letter == '/' || *letter == ':') bare = letter + 1;
        }
        for (const char* tail = plain; tail <= bare; tail++) {
            if ((tail == plain || tail == bare || tail[-1] == '/') && finds("", tail)) return;
        }
        if (!finds("robots/", bare)) finds("", bare);
    }

    operator const char*() const { return path; }

private:
    /* Sets the path, and tells whether the search can end there. */
    bool finds(const char* folder, const char* name) {
        if (*name == '/' || !*name) {
            snprintf(path, sizeof path, "%s", name);
        } else {
            snprintf(path, sizeof path, "%s/%s%s", home, folder, name);
        }
        FILE* file = __real_fopen(path, "r");
        return !*name || (file && fclose(file) == 0);
    }

    char path[4096];
};

} // namespace
} // namespace race_rars

using race_rars::FileName;

/* A constructor or `open` of a file stream: it takes the object, a name and a mode. */
#define RARS_OPENS_STREAM(symbol)                                         \
    void* __real_##symbol(void*, const char*, int);                       \
    void* __wrap_##symbol(void* stream, const char* name, int mode) {     \
        return __real_##symbol(stream, FileName(name), mode);             \
    }

/* Fresh memory is zero, so that a member that a robot never set is the same in every race. */
#define RARS_ALLOCATES(symbol)                           \
    void* __real_##symbol(size_t);                       \
    void* __wrap_##symbol(size_t size) {                 \
        void* memory = __real_##symbol(size);            \
        return memory ? memset(memory, 0, size) : 0;     \
    }

extern "C" {

RARS_OPENS_STREAM(_ZNSt13basic_filebufIcSt11char_traitsIcEE4openEPKcSt13_Ios_Openmode)
RARS_OPENS_STREAM(_ZNSt13basic_fstreamIcSt11char_traitsIcEE4openEPKcSt13_Ios_Openmode)
RARS_OPENS_STREAM(_ZNSt13basic_fstreamIcSt11char_traitsIcEEC1EPKcSt13_Ios_Openmode)
RARS_OPENS_STREAM(_ZNSt14basic_ifstreamIcSt11char_traitsIcEE4openEPKcSt13_Ios_Openmode)
RARS_OPENS_STREAM(_ZNSt14basic_ifstreamIcSt11char_traitsIcEEC1EPKcSt13_Ios_Openmode)
RARS_OPENS_STREAM(_ZNSt14basic_ofstreamIcSt11char_traitsIcEE4openEPKcSt13_Ios_Openmode)
RARS_OPENS_STREAM(_ZNSt14basic_ofstreamIcSt11char_traitsIcEEC1EPKcSt13_Ios_Openmode)
RARS_ALLOCATES(_Znwm)
RARS_ALLOCATES(_Znam)

void* __wrap_malloc(size_t size) { return calloc(size, 1); }

FILE* __wrap_fopen(const char* name, const char* mode) { return __real_fopen(FileName(name), mode); }

int __real_open(const char*, int, ...);
int __wrap_open(const char* name, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const int mode = va_arg(rest, int);
    va_end(rest);
    return __real_open(FileName(name), flags, mode);
}

/* A robot that ends the program only retires its car, even in the race's own process. */
void __real_exit(int);
void __wrap_exit(int status) {
    char reason[64];
    snprintf(reason, sizeof reason, "the robot called exit(%d)", status);
    race_rars::give_up(reason);
    __real_exit(status);
}

void __real___assert_fail(const char*, const char*, unsigned, const char*);
void __wrap___assert_fail(const char* claim, const char* file, unsigned line, const char* function) {
    char reason[256];
    snprintf(reason, sizeof reason, "the robot's assertion on line %u failed: %s", line, claim);
    race_rars::give_up(reason);
    __real___assert_fail(claim, file, line, function);
}

} // extern "C"
