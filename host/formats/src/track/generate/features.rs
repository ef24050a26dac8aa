//! The features of a circuit, each as a few bends that leave one of its straights.

use super::Style;
use super::belt::{Belt, Leg, Pulley};
use race_api::Pose;
use race_api::math::Random;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Feature {
    /// Out to a hairpin and back.
    Hairpin,
    /// Into the infield and round one or two bends.
    Infield,
    /// A few bends of any kind in place of one.
    Complex,
    /// Round three sides of a city block.
    Block,
    /// Round the inside of a block that stood in a corner.
    Step,
    /// Quick bends to alternate hands.
    Esses,
    /// A slow flick to one side and back.
    Chicane,
    /// One long, fast bend.
    Sweeper,
    /// A second apex for a bend, of another radius.
    DoubleApex,
}

/// The sizes that suit a circuit.
pub(super) struct Palette {
    pub style: Style,
    pub width: f64,
    /// 1 for a full-size circuit, and less for a short one.
    size: f64,
    /// Like `size`, but it goes on growing, for the features that give a circuit its shape.
    reach: f64,
}

impl Palette {
    pub fn new(style: Style, length: f64, width: f64) -> Palette {
        let reach = length / if style == Style::Street { 3000.0 } else { 4000.0 };
        Palette { style, width, size: reach.min(1.2), reach: reach.min(reach.sqrt()) }
    }

    /// The least radius, m.
    pub fn tightest(&self) -> f64 {
        self.width / 2.0 + 9.0
    }

    pub fn slow(&self, random: &mut Random) -> f64 {
        let spread = if self.style == Style::Street { 9.0 } else { 18.0 };
        self.tightest() + self.size * random.between(0.0, spread)
    }

    fn medium(&self, random: &mut Random) -> f64 {
        self.tightest() + self.size * random.between(25.0, 75.0)
    }

    fn fast(&self, random: &mut Random) -> f64 {
        self.tightest() + self.size * random.between(100.0, 280.0)
    }

    pub fn any_bend(&self, random: &mut Random) -> f64 {
        match (self.style, random.bits() % 8) {
            (Style::Street, 0..6) | (_, 0..2) => self.slow(random),
            (Style::Street, _) | (_, 2..6) => self.medium(random),
            _ => 0.7 * self.fast(random) + 0.3 * self.tightest(),
        }
    }

    /// A feature that adds length.
    pub fn shaping(&self, random: &mut Random) -> Feature {
        use Feature::*;
        let choice: &[Feature] = match self.style {
            Style::Street => &[Block, Block, Step, Step, Hairpin, Complex],
            _ => &[Hairpin, Infield, Infield, Complex, Complex],
        };
        choice[random.bits() as usize % choice.len()]
    }

    /// The features to add once a circuit has its shape.
    pub fn details(&self, random: &mut Random, length: f64) -> Vec<Feature> {
        use Feature::*;
        let (always, sometimes): (&[Feature], &[Feature]) = match self.style {
            Style::Street => (&[Step, Sweeper], &[Chicane, Step]),
            _ => (&[Esses, Sweeper, Sweeper, DoubleApex], &[Chicane, Sweeper, DoubleApex]),
        };
        let mut details = Vec::new();
        for _ in 0..(length / 4500.0).round().max(1.0) as usize {
            details.extend(always);
            details.extend(sometimes.iter().filter(|_| random.bits().is_multiple_of(2)));
        }
        details
    }

    /// Zero for a circuit that has a hairpin or two, sweepers and a back straight, is no blob, and is
    /// long enough.
    pub fn disappointment(&self, belt: &Belt, length: f64) -> f64 {
        let is_hairpin =
            &|leg: &Leg| leg.turn > 2.4 && leg.pulley.radius.abs() < 2.2 * self.tightest();
        let is_sweeper = &|leg: &Leg| leg.turn > 0.5 && leg.pulley.radius.abs() > 110.0 * self.size;
        let count =
            |test: &dyn Fn(&Leg) -> bool| belt.legs.iter().filter(|it| test(it)).count() as f64;
        let back_straight = belt.legs[1..].iter().map(|leg| leg.straight).fold(0.0, f64::max);
        let roundest = if self.style == Style::Street { 0.4 } else { 0.34 };
        let shortfalls = [
            0.2 * (1.0 - count(is_hairpin)),
            0.1 * (count(is_hairpin) - (length / 2000.0).max(2.0).round()),
            if self.style == Style::Road { 0.1 * (2.0 - count(is_sweeper)) } else { 0.0 },
            0.3 * (1.0 - back_straight / (360.0 * self.size)),
            belt.roundness() - roundest,
            0.9 - belt.length() / length,
        ];
        shortfalls.iter().map(|shortfall| shortfall.max(0.0)).sum()
    }

    /// The belt with a feature on a straight chosen by its length, if it still holds together.
    pub fn apply(&self, feature: Feature, belt: &Belt, random: &mut Random) -> Option<Belt> {
        let mut place = random.between(0.0, belt.legs[1..].iter().map(|leg| leg.straight).sum());
        let index = (1..belt.legs.len()).find(|&index| {
            place -= belt.legs[index].straight;
            place < 0.0
        })?;
        let leg = belt.legs[index];
        let hand = if random.bits().is_multiple_of(2) { 1.0 } else { -1.0 };
        let mut pen = Pen { pose: leg.start, hand, pulleys: Vec::new() };
        let replaces = self.draw(feature, &mut pen, &leg, random);
        let mut pulleys = belt.pulleys();
        pulleys.splice(index..index + usize::from(replaces), pen.pulleys);
        Belt::round(&pulleys)
    }

    /// Draws a feature from the start of a leg, and says whether it replaces the leg's bend. The
    /// last bend turns as far as it must to meet the rest of the belt.
    fn draw(&self, feature: Feature, pen: &mut Pen, leg: &Leg, random: &mut Random) -> bool {
        match feature {
            Feature::Hairpin => self.hairpin(pen, leg, random),
            Feature::Infield => self.infield(pen, leg, random),
            Feature::Complex => self.complex(pen, leg, random),
            Feature::Block => self.block(pen, leg, random),
            Feature::Step => self.step(pen, leg, random),
            Feature::Esses => self.esses(pen, leg, random),
            Feature::Chicane => self.chicane(pen, leg, random),
            Feature::Sweeper => self.sweeper(pen, leg, random),
            Feature::DoubleApex => self.double_apex(pen, leg, random),
        }
        matches!(feature, Feature::Complex | Feature::Step | Feature::DoubleApex)
    }

    fn hairpin(&self, pen: &mut Pen, leg: &Leg, random: &mut Random) {
        let depth = self.reach * random.between(180.0, 480.0);
        pen.run(leg.straight * random.between(0.1, 0.9));
        pen.bend(random.between(40.0, 140.0), self.any_bend(random)).run(depth);
        pen.bend(-random.between(160.0, 185.0), self.slow(random));
        pen.run(depth * random.between(0.4, 1.0)).bend(90.0, self.any_bend(random));
    }

    fn infield(&self, pen: &mut Pen, leg: &Leg, random: &mut Random) {
        pen.hand = 1.0;
        pen.run(leg.straight * random.between(0.0, 0.5));
        if random.bits().is_multiple_of(2) {
            pen.bend(random.between(60.0, 160.0), self.any_bend(random));
        } else {
            pen.pose.heading += random.between(0.4, 1.3);
        }
        pen.run(self.reach * random.between(120.0, 420.0));
        pen.bend(-random.between(50.0, 130.0), self.any_bend(random));
        if random.bits().is_multiple_of(2) {
            pen.run(self.reach * random.between(40.0, 320.0)).bend(-90.0, self.any_bend(random));
        }
    }

    fn complex(&self, pen: &mut Pen, leg: &Leg, random: &mut Random) {
        pen.run(leg.straight * random.between(0.4, 1.4));
        for _ in 0..2 + random.bits() % 2 {
            pen.bend(random.between(50.0, 170.0), self.any_bend(random));
            pen.run(self.reach * random.between(30.0, 300.0));
            pen.hand *= if random.bits().is_multiple_of(4) { 1.0 } else { -1.0 };
        }
    }

    fn block(&self, pen: &mut Pen, leg: &Leg, random: &mut Random) {
        let [outer, inner] = [self.slow(random), self.slow(random)];
        let depth = self.reach * random.between(40.0, 220.0);
        let across = self.reach * random.between(50.0, 240.0);
        let room = leg.straight - across - 2.0 * (outer + inner);
        pen.run(room * random.between(0.15, 0.85)).bend(90.0, outer).run(depth).bend(-90.0, inner);
        pen.run(across).bend(-90.0, inner).run(depth).bend(90.0, outer);
    }

    fn step(&self, pen: &mut Pen, leg: &Leg, random: &mut Random) {
        let (radius, degrees) = (leg.pulley.radius.abs(), leg.turn.to_degrees());
        let early = leg.straight * random.between(0.25, 0.6);
        // The two sides of a parallelogram that the corner is not on.
        let fillets = 2.0 * radius * tan(leg.turn / 2.0);
        pen.hand = leg.pulley.radius.signum();
        pen.run(leg.straight - early).bend(degrees, radius);
        pen.run(self.reach * random.between(30.0, 160.0)).bend(-degrees, radius);
        pen.run(early - fillets).bend(degrees, radius);
    }

    fn esses(&self, pen: &mut Pen, leg: &Leg, random: &mut Random) {
        let swing = random.between(55.0, 95.0);
        pen.run(leg.straight * random.between(0.02, 0.3));
        for bend in 0..3 + random.bits() % 2 {
            let degrees = swing * if bend == 0 { 0.55 } else { random.between(0.85, 1.15) };
            pen.bend(degrees, 1.3 * self.medium(random)).run(random.between(8.0, 30.0));
            pen.hand = -pen.hand;
        }
    }

    fn chicane(&self, pen: &mut Pen, leg: &Leg, random: &mut Random) {
        pen.run(leg.straight * random.between(0.45, 0.8));
        pen.bend(random.between(50.0, 80.0), self.slow(random)).run(random.between(8.0, 25.0));
        pen.bend(-90.0, self.slow(random));
    }

    fn sweeper(&self, pen: &mut Pen, leg: &Leg, random: &mut Random) {
        pen.run(leg.straight * random.between(0.3, 0.7));
        pen.pose = pen.pose.shifted(0.0, -pen.hand * leg.straight * random.between(0.08, 0.26));
        pen.bend(45.0, self.fast(random).max(leg.straight * random.between(0.35, 0.9)));
    }

    fn double_apex(&self, pen: &mut Pen, leg: &Leg, random: &mut Random) {
        let mut radii = [self.fast(random) * 0.6 + 0.4 * self.tightest(), self.any_bend(random)];
        radii.rotate_left(random.bits() as usize % 2);
        pen.hand = leg.pulley.radius.signum();
        pen.run(leg.straight - radii[0] * random.between(0.2, 1.0));
        pen.bend(leg.turn.to_degrees() * random.between(0.35, 0.6), radii[0]);
        pen.run(random.between(8.0, 50.0)).bend(90.0, radii[1]);
    }
}

fn tan(angle: f64) -> f64 {
    let (sin, cos) = race_api::math::sin_cos(angle);
    sin / cos
}

/// Draws a road, and notes the pulley of each bend.
struct Pen {
    pose: Pose,
    /// 1 if positive angles turn left, -1 if right.
    hand: f64,
    pulleys: Vec<Pulley>,
}

impl Pen {
    fn run(&mut self, length: f64) -> &mut Pen {
        self.pose = self.pose.shifted(length, 0.0);
        self
    }

    fn bend(&mut self, degrees: f64, radius: f64) -> &mut Pen {
        let signed = radius * self.hand * degrees.signum();
        self.pulleys.push(Pulley::touching(self.pose, signed));
        self.pose = self.pose.advanced(radius * degrees.abs().to_radians(), 1.0 / signed);
        self
    }
}
