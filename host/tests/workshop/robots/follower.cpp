/* The reference data's follower, written as a RARS robot. */

#include "car.h"
#include "formula.h"

con_vec Follower(situation& s) {
    static int named = 0;
    if (!named) {
        my_name_is("Old Follower");
        named = 1;
        con_vec nothing = CON_VEC_EMPTY;
        return nothing;
    }
    return follow(s);
}
