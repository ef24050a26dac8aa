//! Replays, telemetry and the browser viewer of race.
