/* All that is left of RARS's display. */

#ifndef RARS_DRAW_H
#define RARS_DRAW_H

struct rars_draw {
    bool m_bDisplay; /* always true: a robot may stop overtaking when nobody looks */
};

extern rars_draw draw;

#endif
