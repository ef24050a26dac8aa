/* The header of before the standard, whose names were global. */

#include <iomanip>
#include <iostream>

using namespace std;
