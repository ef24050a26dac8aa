/* RARS's test for contact. */

#ifndef RARS_MISC_H
#define RARS_MISC_H

/* 1 if a car ahead overlaps ours, else 0. It takes that car's centre, in feet to our right and
 * ahead of us, and its heading less ours, anticlockwise. */
int collide(double, double, double);

#endif
