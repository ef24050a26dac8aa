//! The options that decide what a policy's inputs and outputs mean.

use race_api::abi::MAX_NEARBY;

const MAX_RANGE_FINDERS: usize = 4096;
const MAX_REPEAT: u32 = 1000;

/// What passes between a policy and its car. The default is that of `Race-v0` for the point mass.
#[derive(Clone, Debug, PartialEq)]
pub struct Interface {
    /// Whether the car has an engine.
    pub engine: bool,
    /// What the first values of an action mean.
    pub form: Form,
    /// The ticks for which an action is held.
    pub repeat: u32,
    /// The range finders.
    pub range_finders: RangeFinders,
    /// How many cars ahead or alongside it sees.
    pub nearby: usize,
    /// How many cars behind it sees. A driver needs the flag `WATCHES_FIELD` for them.
    pub behind: usize,
    /// Whether it sees the slope, banking and friction ahead.
    pub terrain: bool,
    /// Whether it sees each of four wheels, and the body's roll and pitch.
    pub wheels: bool,
    /// Whether it sees and spends boost.
    pub boost: bool,
    /// Whether it sees the pits and asks for stops.
    pub pit_stops: bool,
    /// How much road ahead it sees, m. With a limit it can race under limited visibility.
    pub sight: Option<f64>,
}

/// The form of an action's steering and pedals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Two values from -1 to 1. For the point mass they are slips of up to 3 m/s.
    Narrow,
    /// The same, but the point mass's slips grow faster towards the ends, up to 8 m/s.
    Wide,
    /// The controls themselves.
    Raw,
}

/// Distances measured along rays from the car's centre.
#[derive(Clone, Debug, PartialEq)]
pub enum RangeFinders {
    /// There are none.
    None,
    /// The host's 19, which see only the edges of the road.
    Edges,
    /// At these angles from the nose, rad, positive to the left. They also see obstacles and, for a
    /// driver with the flag `WATCHES_FIELD`, cars.
    Angles(Vec<f64>),
}

impl Default for Interface {
    fn default() -> Interface {
        Interface {
            engine: false,
            form: Form::Narrow,
            repeat: 1,
            range_finders: RangeFinders::None,
            nearby: 0,
            behind: 0,
            terrain: false,
            wheels: false,
            boost: false,
            pit_stops: false,
            sight: None,
        }
    }
}

impl Interface {
    /// Says which option is beyond its limits, if one is.
    pub fn check(&self) -> Result<(), String> {
        let angles = self.angles();
        if !(1..=MAX_REPEAT).contains(&self.repeat) {
            Err(format!("`repeat` must be from 1 to {MAX_REPEAT} ticks"))
        } else if self.nearby.max(self.behind) > MAX_NEARBY {
            Err(format!("`nearby` and `behind` must be from 0 to {MAX_NEARBY} cars"))
        } else if angles.len() > MAX_RANGE_FINDERS {
            Err(format!("`range_finders` may have {MAX_RANGE_FINDERS} angles at most"))
        } else if !angles.iter().all(|angle| angle.abs() <= 7.0) {
            Err("the angles of `range_finders` are in radians, from -7 to 7".into())
        } else if self.sight.is_some_and(|metres| !(10.0..=2000.0).contains(&metres)) {
            Err("`visibility` must be from 10 to 2,000 m".into())
        } else {
            Ok(())
        }
    }

    /// Whether its observations need [`View::field`](race_api::View::field).
    pub fn watches_field(&self) -> bool {
        self.behind > 0 || !self.angles().is_empty()
    }

    fn angles(&self) -> &[f64] {
        match &self.range_finders {
            RangeFinders::Angles(angles) => angles,
            RangeFinders::None | RangeFinders::Edges => &[],
        }
    }
}
