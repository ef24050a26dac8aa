//! Counts what the characters do in seeded races of two cars each.

use race_api::abi::{GESTURE_NO_WAY, GESTURE_TAUNT, GESTURE_WAVE};
use race_formats::{car, track};
use race_plugins::{Catalogue, Options};
use race_run::{Field, Run};
use race_sim::{Event, Race, Rules, Status};

const CHARACTERS: [&str; 4] = ["bulldog", "sunny", "warden", "vixen"];
const TRACKS: [&str; 5] = ["track", "oval", "paddock", "speedway", "eight"];
const CARS: usize = 8;
/// How far a car must get ahead of another for that to count as a pass, m.
const CLEAR: f64 = 8.0;

/// The means for one car of a character in one race.
#[derive(Default)]
pub struct Tally {
    pub name: &'static str,
    /// Moves, counted by their gestures.
    pub rams: f64,
    pub waves: f64,
    pub blocks: f64,
    /// Contacts, of which those within a second of the last count as one.
    pub contacts: f64,
    pub passes: f64,
    pub passed: f64,
    pub damage: f64,
    pub place: f64,
}

impl Tally {
    fn count(&mut self, gesture: u32, one: f64) {
        self.rams += one * f64::from(gesture == GESTURE_TAUNT);
        self.waves += one * f64::from(gesture == GESTURE_WAVE);
        self.blocks += one * f64::from(gesture == GESTURE_NO_WAY);
    }
}

pub struct Survey {
    pub tallies: [Tally; 4],
    /// The mean time from the first finisher to the last, s.
    pub spread: f64,
    pub retirements: usize,
}

impl Survey {
    /// Runs races of six laps with boost, in which the tracks and the grid take turns.
    pub fn run(races: u64, rubber_band: bool) -> anyhow::Result<Survey> {
        let catalogue = Catalogue::new(Options::default());
        let tallies = CHARACTERS.map(|name| Tally { name, ..Tally::default() });
        let mut survey = Survey { tallies, spread: 0.0, retirements: 0 };
        for seed in 0..races {
            let mut random = race_api::math::Random::new(seed);
            let mut grid: [usize; CARS] = std::array::from_fn(|slot| slot % CHARACTERS.len());
            (1..CARS).for_each(|slot| grid.swap(slot, random.bits() as usize % (slot + 1)));
            let entries = catalogue.entries(&grid.map(|character| CHARACTERS[character]))?;
            let track = track::load(TRACKS[seed as usize % TRACKS.len()])?.track.into();
            let rules = Rules { laps: 6, boost: true, rubber_band, ..Rules::default() };
            let field = Field::of(car::load("cinder")?, rules, entries);
            survey.watch(
                Run::start(&field.grid(&track, seed)?, false)?,
                grid,
                1.0 / races as f64,
            )?;
        }
        Ok(survey)
    }

    /// Runs a race that counts for a `share` of the means.
    fn watch(&mut self, mut run: Run, grid: [usize; CARS], share: f64) -> anyhow::Result<()> {
        let one = share * CHARACTERS.len() as f64 / CARS as f64;
        let mut leads: [[bool; CARS]; CARS] =
            std::array::from_fn(|a| std::array::from_fn(|b| a < b));
        let mut touched_at = [f64::MIN; CARS];
        while run.tick(&mut ())? {
            let race = run.race();
            for event in race.events() {
                match *event {
                    Event::Gesture { car, gesture } => self.tallies[grid[car]].count(gesture, one),
                    Event::Contact { car, other, .. } => {
                        for car in other.into_iter().chain([car]) {
                            let since =
                                race.time() - std::mem::replace(&mut touched_at[car], race.time());
                            self.tallies[grid[car]].contacts += one * f64::from(since > 1.0);
                        }
                    }
                    _ => {}
                }
            }
            if race.tick().is_multiple_of(10) {
                self.count_passes(race, &mut leads, grid, one);
            }
        }
        let mut cars = run.race().outcome().cars;
        for car in &cars {
            let tally = &mut self.tallies[grid[car.grid as usize - 1]];

            tally.damage += one * f64::from(car.damage);
            tally.place += one * f64::from(car.position);
        }
        cars.retain(|car| car.status == Status::Finished);
        self.retirements += CARS - cars.len();
        // A lapped car stops early, so times are scaled to the whole distance.
        let time = |index: usize| {
            cars[index].total_time_s * f64::from(cars[0].laps) / f64::from(cars[index].laps)
        };
        self.spread += share * (time(cars.len() - 1) - time(0));
        Ok(())
    }

    fn count_passes(
        &mut self,
        race: &Race,
        leads: &mut [[bool; CARS]; CARS],
        grid: [usize; CARS],
        one: f64,
    ) {
        let states: [_; CARS] = std::array::from_fn(|car| race.state(car));
        for (a, b) in (0..CARS).flat_map(|a| (0..CARS).map(move |b| (a, b))) {
            let racing = !states[a].finished && !states[b].finished;
            if racing && !leads[a][b] && states[a].progress > states[b].progress + CLEAR {
                (leads[a][b], leads[b][a]) = (true, false);
                self.tallies[grid[a]].passes += one;
                self.tallies[grid[b]].passed += one;
            }
        }
    }
}
