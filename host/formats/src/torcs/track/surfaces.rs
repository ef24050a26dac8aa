//! What the road and the ground beside it are made of.

use crate::torcs::params::{Result, Section, Value};
use crate::torcs::xml::Warnings;

/// A kind of ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub friction: f64,
    pub rolling_resistance: f64,
}

impl Surface {
    /// What TORCS gives a surface that does not say otherwise.
    const PLAIN: Surface = Surface { friction: 0.8, rolling_resistance: 0.001 };

    /// Whether a car can race on it: tarmac, concrete, kerbs and packed dirt, but neither grass,
    /// which lacks the grip, nor sand and gravel, in which it gets stuck.
    pub fn is_firm(self) -> bool {
        self.friction >= 0.7 && self.rolling_resistance <= 0.05
    }
}

/// Friction, rolling resistance and names of the surfaces that `&default-surfaces;` stands for in
/// TORCS 1.3.7. They are built in so that a track is the same wherever its file lies.
const STOCK: &[(f64, f64, &str)] = &[
    (0.0, 0.001, "barrier barrier2"),
    (0.05, 0.001, "wall"),
    (0.1, 0.001, "wall2"),
    (0.4, 0.001, "barrier-turn barrier-grille"),
    (0.4, 0.01, "grass grass3 grass5"),
    (0.4, 0.015, "grass6 grass7"),
    (0.6, 0.1, "sand"),
    (0.6, 0.12, "sand3"),
    (0.6, 0.15, "gravel"),
    (0.7, 0.003, "concrete3"),
    (0.7, 0.005, "b-road1-grass6 b-road1-grass6-l2"),
    (0.7, 0.05, "b-road1-gravel-l2"),
    (0.8, 0.002, "b-road1-l2 b-road1-l2p"),
    (0.8, 0.0035, "concrete"),
    (0.8, 0.005, "b-asphalt-grass6 b-asphalt-grass6-l1 b-asphalt-grass7 b-asphalt-grass7-l1"),
    (0.8, 0.006, "dirt-b"),
    (0.8, 0.01, "b-road1-sand3-l2"),
    (0.9, 0.002, "b-concrete4-concrete-l1 b-concrete4-concrete-l1p"),
    (0.9, 0.006, "dirt"),
    (0.9, 0.01, "b-road1-sand3"),
    (1.0, 0.001, "tire-wall"),
    (1.0, 0.002, "b-road1 concrete2"),
    (1.0, 0.005, "tar-grass3-l tar-grass3-r"),
    (1.0, 0.01, "b-asphalt-sand3 b-asphalt-sand3-l1 tar-sand"),
    (1.1, 0.001, "asphalt-road1 road1-asphalt"),
    (1.1, 0.0015, "concrete4"),
    (1.1, 0.002, "road1"),
    (1.1, 0.05, "concrete-pits"),
    (1.2, 0.001, "asphalt asphalt-lines asphalt-l-left asphalt-l-right asphalt-l-both"),
    (1.2, 0.001, "b-asphalt b-asphalt-l1 b-asphalt-l1p"),
    (1.2, 0.05, "asphalt-pits road1-pits"),
    (1.25, 0.001, "asphalt2"),
    (1.4, 0.0012, "asphalt2-lines asphalt2-l-left asphalt2-l-right asphalt2-l-both"),
    (1.4, 0.0025, "curb-l curb-5cm-l curb-5cm-r"),
];

/// A track's own surfaces, over the stock ones.
pub struct Surfaces<'a> {
    pub own: Option<&'a Section>,
    pub warnings: &'a mut Warnings,
}

impl Surfaces<'_> {
    /// The surface of this name, if there is one.
    fn find(&self, name: &str) -> Result<Option<Surface>> {
        if let Some(own) = self.own.and_then(|own| own.child(name)) {
            let plain = Surface::PLAIN;
            return Ok(Some(Surface {
                friction: own.number_or("friction", plain.friction)?,
                rolling_resistance: own
                    .number_or("rolling resistance", plain.rolling_resistance)?,
            }));
        }
        let stock = STOCK.iter().find(|(.., names)| names.split(' ').any(|known| known == name));
        Ok(stock.map(|&(friction, rolling_resistance, _)| Surface { friction, rolling_resistance }))
    }

    /// The surface that applies where a file names none.
    pub fn by_default(&self, name: &str) -> Result<Surface> {
        Ok(self.find(name)?.unwrap_or(Surface::PLAIN))
    }

    /// Changes `surface` to the one that `choice` names, if there is a choice.
    pub fn update(&mut self, surface: &mut Surface, choice: Option<&Value>) -> Result<()> {
        let Some(Value { text: name, place, .. }) = choice else { return Ok(()) };
        *surface = self.find(name)?.unwrap_or_else(|| {
            self.warnings.add(place.error(format_args!(
                "the surface `{name:.40}` is not defined; as in TORCS, its friction is 0.8"
            )));
            Surface::PLAIN
        });
        Ok(())
    }
}
