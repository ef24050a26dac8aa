/* Sends a robot's calls of some standard functions to the adapter. On Linux the linker does that.
 * The linkers of Windows and macOS cannot, so there the calls are renamed. That must come after the
 * standard headers that declare them, which is why all of those are included here. */

#if !defined(RARS_REDIRECT_H) && !defined(__linux__)
#define RARS_REDIRECT_H

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fstream>
#include <iostream>
#include <string>
#ifdef _WIN32
#include <malloc.h>
#endif

extern "C" {
FILE* __wrap_fopen(const char*, const char*);
FILE* __wrap_freopen(const char*, const char*, FILE*);
void* __wrap_malloc(size_t);
void* __wrap_calloc(size_t, size_t);
void* __wrap_realloc(void*, size_t);
char* __wrap_strtok(char*, const char*);
clock_t __wrap_clock();
time_t __wrap_time(time_t*);
int __wrap_gettimeofday(timeval*, void*);
int __wrap_rand();
void __wrap_srand(unsigned);
int __wrap_rename(const char*, const char*);
void __wrap_exit(int) __attribute__((noreturn));
void __wrap___assert_fail(const char*, const char*, unsigned, const char*) __attribute__((noreturn));
/* The path of the file that a robot means. It lasts until the next call. */
const char* race_rars_path(const char*);
}

/* A file stream that finds its file as `fopen` does. */
template <class rars_base, int rars_usual> struct rars_stream : rars_base {
    typedef std::ios::openmode rars_mode;
    rars_stream() {}
    explicit rars_stream(const std::string& rars_name, int rars_how = rars_usual) {
        open(rars_name, rars_how);
    }
    void open(const std::string& rars_name, int rars_how = rars_usual) {
        rars_base::open(race_rars_path(rars_name.c_str()), rars_mode(rars_how));
    }
};

namespace std {
typedef rars_stream<ifstream, int(ios::in)> rars_ifstream;
typedef rars_stream<ofstream, int(ios::out)> rars_ofstream;
typedef rars_stream<fstream, int(ios::in) | int(ios::out)> rars_fstream;
using ::__wrap_calloc;
using ::__wrap_clock;
using ::__wrap_exit;
using ::__wrap_fopen;
using ::__wrap_freopen;
using ::__wrap_malloc;
using ::__wrap_rand;
using ::__wrap_realloc;
using ::__wrap_rename;
using ::__wrap_srand;
using ::__wrap_strtok;
using ::__wrap_time;
} // namespace std

#define ifstream rars_ifstream
#define ofstream rars_ofstream
#define fstream rars_fstream

/* Only calls are renamed, so a variable may still be called `time`. */
#define fopen(...) __wrap_fopen(__VA_ARGS__)
#define freopen(...) __wrap_freopen(__VA_ARGS__)
#define malloc(...) __wrap_malloc(__VA_ARGS__)
#define calloc(...) __wrap_calloc(__VA_ARGS__)
#define realloc(...) __wrap_realloc(__VA_ARGS__)
#define strtok(...) __wrap_strtok(__VA_ARGS__)
#define clock(...) __wrap_clock(__VA_ARGS__)
#define time(...) __wrap_time(__VA_ARGS__)
#define gettimeofday(...) __wrap_gettimeofday(__VA_ARGS__)
#define rand(...) __wrap_rand(__VA_ARGS__)
#define srand(...) __wrap_srand(__VA_ARGS__)
#define rename(...) __wrap_rename(__VA_ARGS__)
#define exit(...) __wrap_exit(__VA_ARGS__)

/* What `assert` calls on Windows and on macOS. */
#define _assert(claim, file, line) __wrap___assert_fail(claim, file, line, "")
#define __assert_rtn(function, file, line, claim) __wrap___assert_fail(claim, file, line, function)

#endif
