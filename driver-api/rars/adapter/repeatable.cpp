/* Keeps from a robot whatever differs from one run to the next: what is left in memory, the time,
 * and the state that the C library shares among the cars of a process. */

#include <sys/time.h>
#include <time.h>

#include <new>

#ifdef __APPLE__
#include <malloc/malloc.h>
#define RARS_BLOCK_SIZE malloc_size
#elif defined(_WIN32)
#include <malloc.h>
#define RARS_BLOCK_SIZE _msize
#else
#include <malloc.h>
#define RARS_BLOCK_SIZE malloc_usable_size
#endif

#include "adapter.h"

namespace race_rars {
namespace {

/* How much of the stack is cleared before each call, bytes. */
const size_t CLEARED_STACK = 16 << 10;
/* Zeros after each block of the heap, for robots that go a little past the end of an array, bytes. */
const size_t PADDING = 128;
/* How far the clock moves each time it is read, so that a loop that waits for it ends, s. */
const double CLOCK_STEP = 0.001;

time_t start_date;
double elapsed;
char* rest_of_tokens;

/* A size that is too large stays so, and does not wrap round. */
size_t padded(size_t size) { return size + PADDING < size ? size : size + PADDING; }

double read_clock() { return elapsed += CLOCK_STEP; }

} // namespace

/* The compiler clears the robot's locals, but not those that a `goto` or a `case` jumps past, nor any
 * in an object file that was compiled elsewhere. Those must not see what the host or a rival left. */
__attribute__((noinline)) void clear_stack() {
    char stack[CLEARED_STACK];
    memset(stack, 0, sizeof stack);
    __asm__ volatile("" : : "r"(stack) : "memory");
}

/* A date between 2001 and 2010 that follows the seed, since robots seed `rand` from it. */
void set_date(uint64_t seed) { start_date = 1000000000 + seed % (1 << 28); }

void advance_clock(double seconds) { elapsed += seconds; }

} // namespace race_rars

extern "C" {

#ifdef __linux__

/* An `operator new` whose memory starts at zero. */
#define RARS_ALLOCATES(symbol)                                          \
    void* __real_##symbol(size_t);                                      \
    void* __wrap_##symbol(size_t size) {                                \
        void* memory = __real_##symbol(race_rars::padded(size));        \
        return memory ? memset(memory, 0, race_rars::padded(size)) : 0; \
    }

RARS_ALLOCATES(_Znwm)
RARS_ALLOCATES(_Znam)

void* __real_calloc(size_t, size_t);

#endif

void* __wrap_malloc(size_t size) { return RARS_REAL(calloc)(race_rars::padded(size), 1); }

void* __wrap_calloc(size_t count, size_t size) {
    return __wrap_malloc(size && count > size_t(-1) / size ? size_t(-1) : count * size);
}

void* __wrap_realloc(void* old, size_t size) {
    void* memory = size || !old ? __wrap_malloc(size) : 0;
    if (old && (memory || !size)) {
        const size_t held = RARS_BLOCK_SIZE(old);
        if (memory) memcpy(memory, old, held < size ? held : size);
        free(old);
    }
    return memory;
}

char* __wrap_strtok(char* text, const char* separators) {
    if (!text && !race_rars::rest_of_tokens) return 0;
    return strtok_r(text, separators, &race_rars::rest_of_tokens);
}

clock_t __wrap_clock() { return clock_t(race_rars::read_clock() * CLOCKS_PER_SEC); }

time_t __wrap_time(time_t* copy) {
    const time_t now = race_rars::start_date + time_t(race_rars::read_clock());
    return copy ? *copy = now : now;
}

int __wrap_gettimeofday(timeval* now, void*) {
    const int64_t microseconds = int64_t(race_rars::read_clock() * 1e6);
    now->tv_sec = race_rars::start_date + microseconds / 1000000;
    now->tv_usec = microseconds % 1000000;
    return 0;
}

} // extern "C"

#ifndef __linux__

/* On Linux the host gives each copy of a library its own `rand`. */
static uint64_t rand_state = 1;

extern "C" void __wrap_srand(unsigned seed) { rand_state = seed; }

extern "C" int __wrap_rand() { return int(race_rars::next_random(rand_state) >> 33) & RAND_MAX; }

/* These replace the C++ library's own within this library. Its `delete` calls `free`. */
void* operator new(size_t size) throw(std::bad_alloc) {
    if (void* memory = __wrap_malloc(size)) return memory;
    throw std::bad_alloc();
}

void* operator new[](size_t size) throw(std::bad_alloc) { return operator new(size); }

#endif
