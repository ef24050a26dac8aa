/* The header of before the standard, whose names were global. */

#include <fstream>
#include <iostream>

#include "rars_redirect.h"

using namespace std;
