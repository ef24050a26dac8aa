/* Leads the file names that a robot uses to the folder of its car. */

#include <errno.h>
#include <stdarg.h>

#include "adapter.h"

#ifdef __linux__
extern "C" FILE* __real_fopen(const char*, const char*);
extern "C" FILE* __real_freopen(const char*, const char*, FILE*);
#endif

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
        FILE* file = RARS_REAL(fopen)(path, "r");
        return !*name || (file && fclose(file) == 0);
    }

    char path[4096];
};

} // namespace
} // namespace race_rars

using race_rars::FileName;

extern "C" {

FILE* __wrap_fopen(const char* name, const char* mode) {
    return RARS_REAL(fopen)(FileName(name), mode);
}

FILE* __wrap_freopen(const char* name, const char* mode, FILE* file) {
    return name ? RARS_REAL(freopen)(FileName(name), mode, file) : RARS_REAL(freopen)(0, mode, file);
}

/* A confined robot cannot remove or rename a file. A trusted one must drive the same. */
int __wrap_remove(const char*) { return errno = EPERM, -1; }
int __wrap_unlink(const char* name) { return __wrap_remove(name); }
int __wrap_rename(const char* from, const char*) { return __wrap_remove(from); }

#ifdef __linux__

/* A constructor or `open` of a file stream: it takes the object, a name and a mode. */
#define RARS_OPENS_STREAM(symbol)                                         \
    void* __real_##symbol(void*, const char*, int);                       \
    void* __wrap_##symbol(void* stream, const char* name, int mode) {     \
        return __real_##symbol(stream, FileName(name), mode);             \
    }

/* A function that takes a name and a number. */
#define RARS_TAKES_NAME_AND_MODE(symbol)   \
    int __real_##symbol(const char*, int); \
    int __wrap_##symbol(const char* name, int mode) { return __real_##symbol(FileName(name), mode); }

RARS_OPENS_STREAM(_ZNSt13basic_filebufIcSt11char_traitsIcEE4openEPKcSt13_Ios_Openmode)
RARS_OPENS_STREAM(_ZNSt13basic_fstreamIcSt11char_traitsIcEE4openEPKcSt13_Ios_Openmode)
RARS_OPENS_STREAM(_ZNSt13basic_fstreamIcSt11char_traitsIcEEC1EPKcSt13_Ios_Openmode)
RARS_OPENS_STREAM(_ZNSt14basic_ifstreamIcSt11char_traitsIcEE4openEPKcSt13_Ios_Openmode)
RARS_OPENS_STREAM(_ZNSt14basic_ifstreamIcSt11char_traitsIcEEC1EPKcSt13_Ios_Openmode)
RARS_OPENS_STREAM(_ZNSt14basic_ofstreamIcSt11char_traitsIcEE4openEPKcSt13_Ios_Openmode)
RARS_OPENS_STREAM(_ZNSt14basic_ofstreamIcSt11char_traitsIcEEC1EPKcSt13_Ios_Openmode)
RARS_TAKES_NAME_AND_MODE(access)
RARS_TAKES_NAME_AND_MODE(creat)

int __real_open(const char*, int, ...);
int __wrap_open(const char* name, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const int mode = va_arg(rest, int);
    va_end(rest);
    return __real_open(FileName(name), flags, mode);
}

#else

const char* race_rars_path(const char* name) {
    static char path[sizeof(FileName)];
    return strcpy(path, FileName(name));
}

#endif

} // extern "C"
