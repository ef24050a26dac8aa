//! Championships, comparisons and tuning for race.
