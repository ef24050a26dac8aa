//! How a centre line is read, for every command that names a track.

use race_formats::track;

#[derive(Clone, clap::Args)]
pub struct TrackOptions {
    /// The factor on every length of a CSV, GeoJSON or GPX track
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = positive)]
    scale: f64,
    /// The width of its road [default: the file's, or else 12]
    #[arg(long, value_name = "M", value_parser = positive)]
    width: Option<f64>,
    /// What the columns of a CSV track hold, as in x,y,skip,width or lat,lon,z
    #[arg(long, value_name = "NAMES", allow_hyphen_values = true)]
    columns: Option<String>,
    /// Which line of a GeoJSON or GPX file is the circuit
    #[arg(long, value_name = "NUMBER|NAME")]
    part: Option<String>,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    let is_positive = |number: &f64| number.is_finite() && *number > 0.0;
    text.parse().ok().filter(is_positive).ok_or("it must be a number above zero")
}

impl TrackOptions {
    /// How to load a track. `seed` is that of the one called `random`.
    pub fn with_seed(&self, seed: u64) -> track::Options {
        let TrackOptions { scale, width, columns, part } = self.clone();
        track::Options { scale, width, columns, part, seed }
    }
}
