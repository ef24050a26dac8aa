/* The time step. It is not in car.h, since robots that do without this header use the name. */

#ifndef RARS_OS_H
#define RARS_OS_H

const double delta_time = 0.0549; /* s */

#endif
