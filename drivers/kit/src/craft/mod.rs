//! Racecraft: handling the car, traffic and pit stops.
