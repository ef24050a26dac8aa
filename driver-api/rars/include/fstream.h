/* The header of before the standard, whose names were global. */

#include <fstream>
#include <iostream>

using namespace std;
