//! Counts and times as the terminal and the pages write them.

/// A number with its noun, as `1 lap` or `3 laps`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A time as `ss.mmm`, `m:ss.mmm` or `h:mm:ss.mmm`.
pub fn clock(seconds: f64) -> String {
    let millis = (seconds * 1000.0).round() as u64;
    let (hours, minutes, seconds) = (millis / 3_600_000, millis / 60_000 % 60, millis / 1000 % 60);
    match (hours, minutes, millis % 1000) {
        (0, 0, millis) => format!("{seconds}.{millis:03}"),
        (0, _, millis) => format!("{minutes}:{seconds:02}.{millis:03}"),
        (_, _, millis) => format!("{hours}:{minutes:02}:{seconds:02}.{millis:03}"),
    }
}
