/* What a robot written for RARS 0.6 to 0.91 includes. */

#ifndef RARS_CAR_H
#define RARS_CAR_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fstream.h"
#include "rars_types.h"

/* Allowances for what old compilers let pass. They rename things, so they come last. */
#ifndef RARS_NO_ALLOWANCES

/* For `fgets(...) > 0`. */
struct rars_line {
    char* rars_text;
    operator char*() const { return rars_text; }
    bool operator>(int) const { return rars_text != 0; }
};

inline rars_line rars_fgets(char* rars_buffer, int rars_size, FILE* rars_file) {
    rars_line rars_result = {fgets(rars_buffer, rars_size, rars_file)};
    return rars_result;
}
#define fgets rars_fgets

/* Only int had an abs, so robots define their own for double. */
inline int rars_abs(int rars_value) { return rars_value < 0 ? -rars_value : rars_value; }
#define abs rars_abs

#ifndef ASSERT
#define ASSERT(condition)
#endif

#endif
#endif
