//! One car's laps.

/// Lap times, and the fuel that the latest laps took.
#[derive(Clone, Debug)]
pub(crate) struct Timing {
    /// Crossings of the line, minus one: the first only starts the clock.
    pub laps: i32,
    pub lap_times: Vec<f64>,
    /// The least of `lap_times`, s; 0 while there is none.
    pub best_lap: f64,
    /// The time of the first crossing and of the latest, s.
    pub started_at: f64,
    pub crossed_at: f64,
    pub laps_led: u32,
    /// Metres for a kilogram of fuel.
    pub fuel_mileage: f64,
    /// The fuel at the last three crossings, latest first, kg.
    fuel_at_line: [f64; 3],
}

impl Timing {
    /// Has room for all `laps`, so that no tick allocates.
    pub fn new(laps: u32, tank: f64) -> Timing {
        Timing {
            laps: -1,
            lap_times: Vec::with_capacity(laps as usize),
            best_lap: 0.0,
            started_at: 0.0,
            crossed_at: 0.0,
            laps_led: 0,
            fuel_mileage: 0.0,
            fuel_at_line: [tank; 3],
        }
    }

    /// Times the crossing that `laps` already counts, and returns the time of the lap that it ends.
    pub fn record_crossing(&mut self, time: f64) -> Option<f64> {
        let lap = time - std::mem::replace(&mut self.crossed_at, time);
        if self.laps == 0 {
            self.started_at = time;
            return None;
        }
        self.best_lap = if self.lap_times.is_empty() { lap } else { self.best_lap.min(lap) };
        self.lap_times.push(lap);
        Some(lap)
    }

    pub fn last_lap(&self) -> f64 {
        self.lap_times.last().copied().unwrap_or(0.0)
    }

    /// Notes the fuel at a crossing. The mileage stays as it was if a stop has added some.
    pub fn record_fuel(&mut self, fuel: f64, lap_length: f64) {
        let laps = self.laps.clamp(0, 3) as usize;
        if laps > 0 && fuel < self.fuel_at_line[2] && fuel < self.fuel_at_line[laps - 1] {
            self.fuel_mileage = laps as f64 * lap_length / (self.fuel_at_line[laps - 1] - fuel);
        }
        self.fuel_at_line = [fuel, self.fuel_at_line[0], self.fuel_at_line[1]];
    }
}
