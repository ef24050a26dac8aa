/* Takes a situation, as an entry point does, but is none. */

#include "formula.h"

int is_lost(situation& s) { return s.backward; }

void help(situation& s, con_vec& reply) {
    stuck(is_lost(s), s.v, s.vn, s.to_lft, s.to_rgt, &reply.alpha, &reply.vc);
}
