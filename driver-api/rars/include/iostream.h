/* The header of before the standard, whose names were global. */

#include <iostream>

using namespace std;
