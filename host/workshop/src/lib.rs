//! Making, building and checking drivers for race.
