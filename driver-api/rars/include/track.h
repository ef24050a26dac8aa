/* Robots include this before or after car.h, which has the track's description too. */

#include "car.h"
