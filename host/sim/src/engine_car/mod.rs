//! The car with an engine, a gearbox and tyres.
