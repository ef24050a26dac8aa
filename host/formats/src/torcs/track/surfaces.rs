//! What the road and the ground beside it are made of.

use super::version::Version;
use crate::torcs::params::{Result, Section, Value};
use crate::torcs::xml::Warnings;
use race_sim::track::Surface;
use std::collections::BTreeMap;

/// Whether a car can race on a surface: tarmac, concrete, kerbs and packed dirt, but neither grass,
/// which lacks the grip, nor sand and gravel, in which it gets stuck.
pub fn is_firm(surface: &Surface) -> bool {
    surface.friction >= 0.7 && surface.rolling_resistance <= 0.05
}

/// Friction, rolling resistance, roughness, wavelength and names of the surfaces that
/// `&default-surfaces;` stands for in TORCS 1.3.7. They are built in so that a track is the same
/// wherever its file lies.
const STOCK: &[([f64; 4], &str)] = &[
    ([0.0, 0.001, 0.03, 4.0], "barrier barrier2"),
    ([0.05, 0.001, 0.0, 1.0], "wall"),
    ([0.1, 0.001, 0.0, 1.0], "wall2"),
    ([0.4, 0.001, 0.03, 4.0], "barrier-turn barrier-grille"),
    ([0.4, 0.01, 0.05, 0.5], "grass grass3 grass5"),
    ([0.4, 0.015, 0.05, 0.8], "grass6"),
    ([0.4, 0.015, 0.05, 0.5], "grass7"),
    ([0.6, 0.1, 0.03, 4.0], "sand"),
    ([0.6, 0.12, 0.03, 4.0], "sand3"),
    ([0.6, 0.15, 0.03, 0.1], "gravel"),
    ([0.7, 0.003, 0.0, 1.0], "concrete3"),
    ([0.7, 0.005, 0.02, 1.5], "b-road1-grass6"),
    ([0.7, 0.005, 0.03, 1.5], "b-road1-grass6-l2"),
    ([0.7, 0.05, 0.01, 0.3], "b-road1-gravel-l2"),
    ([0.8, 0.002, 0.005, 1.0], "b-road1-l2 b-road1-l2p"),
    ([0.8, 0.0035, 0.001, 0.05], "concrete"),
    ([0.8, 0.005, 0.03, 1.5], "b-asphalt-grass6 b-asphalt-grass6-l1"),
    ([0.8, 0.005, 0.03, 1.5], "b-asphalt-grass7 b-asphalt-grass7-l1"),
    ([0.8, 0.006, 0.04, 8.0], "dirt-b"),
    ([0.8, 0.01, 0.02, 4.0], "b-road1-sand3-l2"),
    ([0.9, 0.002, 0.0008, 0.05], "b-concrete4-concrete-l1 b-concrete4-concrete-l1p"),
    ([0.9, 0.006, 0.02, 4.0], "dirt"),
    ([0.9, 0.01, 0.01, 4.0], "b-road1-sand3"),
    ([1.0, 0.001, 0.0, 1.0], TYRE_WALL),
    ([1.0, 0.002, 0.0, 1.0], "b-road1 concrete2"),
    ([1.0, 0.005, 0.01, 0.2], "tar-grass3-l tar-grass3-r"),
    ([1.0, 0.01, 0.01, 4.0], "b-asphalt-sand3 b-asphalt-sand3-l1"),
    ([1.0, 0.01, 0.01, 0.2], "tar-sand"),
    ([1.1, 0.001, 0.0, 1.0], "asphalt-road1 road1-asphalt"),
    ([1.1, 0.0015, 0.0005, 0.01], "concrete4"),
    ([1.1, 0.002, 0.0, 1.0], "road1"),
    ([1.1, 0.05, 0.0008, 0.05], "concrete-pits"),
    ([1.2, 0.001, 0.0, 1.0], "asphalt asphalt-lines asphalt-l-left asphalt-l-right asphalt-l-both"),
    ([1.2, 0.001, 0.0, 1.0], "b-asphalt b-asphalt-l1 b-asphalt-l1p"),
    ([1.2, 0.05, 0.0, 1.0], "asphalt-pits road1-pits"),
    ([1.25, 0.001, 0.0, 1.0], "asphalt2"),
    ([1.4, 0.0012, 0.0, 1.0], "asphalt2-lines asphalt2-l-left asphalt2-l-right asphalt2-l-both"),
    ([1.4, 0.0025, 0.005, 0.3], "curb-l"),
    ([1.4, 0.0025, 0.05, 0.3], "curb-5cm-l curb-5cm-r"),
];

/// The only stock surface with a damage and a rebound of its own.
const TYRE_WALL: &str = "tire-wall";

/// A track's own surfaces, over the stock ones.
pub struct Surfaces<'a> {
    own: Option<&'a Section>,
    pub warnings: &'a mut Warnings,
    /// What a surface has where it says nothing else.
    plain: Surface,
    /// Those that the track uses, within the limits of the simulation.
    pub used: Vec<Surface>,
    /// The index there of each, by the bits of its numbers.
    indices: BTreeMap<[u64; 6], usize>,
}

impl<'a> Surfaces<'a> {
    pub fn new(root: &'a Section, version: Version, warnings: &'a mut Warnings) -> Surfaces<'a> {
        let rebound = if version == Version::Three { 1.0 } else { Surface::PLAIN.rebound };
        Surfaces {
            own: root.section(version.surfaces()),
            warnings,
            plain: Surface { rebound, ..Surface::PLAIN },
            used: Vec::new(),
            indices: BTreeMap::new(),
        }
    }

    /// The surface of this name, if there is one.
    fn find(&mut self, name: &str) -> Result<Option<Surface>> {
        let plain = self.plain;
        if let Some(own) = self.own.and_then(|own| own.child(name)) {
            let mut number =
                |name, default| self.warnings.or(own.number_or(name, default), default);
            return Ok(Some(Surface {
                friction: own.number_or("friction", plain.friction)?,
                rolling_resistance: own
                    .number_or("rolling resistance", plain.rolling_resistance)?,
                roughness: number("roughness", plain.roughness),
                wavelength: number("roughness wavelength", plain.wavelength),
                damage: number("dammage", plain.damage),
                rebound: number("rebound", plain.rebound),
            }));
        }
        let base =
            if name == TYRE_WALL { Surface { damage: 1.0, rebound: 0.1, ..plain } } else { plain };
        let stock = STOCK.iter().find(|(_, names)| names.split(' ').any(|known| known == name));
        Ok(stock.map(|&([friction, rolling_resistance, roughness, wavelength], _)| Surface {
            friction,
            rolling_resistance,
            roughness,
            wavelength,
            ..base
        }))
    }

    /// The surface that applies where a file names none.
    pub fn by_default(&mut self, name: &str) -> Result<Surface> {
        Ok(self.find(name)?.unwrap_or(self.plain))
    }

    /// The surface of a barrier. Only four wheels feel it, so a fault in it is no more than a warning.
    pub fn of_barrier(&mut self, name: &str) -> Surface {
        let found = self.by_default(name);
        self.warnings.or(found, self.plain)
    }

    /// The index of a surface among those `used`.
    pub fn index_of(&mut self, surface: Surface) -> usize {
        let surface @ Surface {
            friction,
            rolling_resistance,
            roughness,
            wavelength,
            damage,
            rebound,
        } = surface.limited();
        let numbers = [friction, rolling_resistance, roughness, wavelength, damage, rebound];
        *self.indices.entry(numbers.map(f64::to_bits)).or_insert_with(|| {
            self.used.push(surface);
            self.used.len() - 1
        })
    }

    /// Changes `surface` to the one that `choice` names, if there is a choice.
    pub fn update(&mut self, surface: &mut Surface, choice: Option<&Value>) -> Result<()> {
        let Some(Value { text: name, place, .. }) = choice else { return Ok(()) };
        *surface = self.find(name)?.unwrap_or_else(|| {
            self.warnings.add(place.error(format_args!(
                "the surface `{name:.40}` is not defined; as in TORCS, its friction is 0.8"
            )));
            self.plain
        });
        Ok(())
    }
}
