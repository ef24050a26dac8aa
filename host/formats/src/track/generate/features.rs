//! The features of a circuit, each as a few bends that leave one of its straights.

use super::Style;
use super::circuit::{Circle, Circuit, Leg};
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
    /// Quick bends to the left and the right in turn.
    Esses,
    /// A slow, short turn to one side and back.
    Chicane,
    /// One long, fast bend.
    Sweeper,
    /// A second apex for a bend, of another radius.
    DoubleApex,
}

/// The sizes that suit a circuit.
pub(super) struct Sizes {
    pub style: Style,
    pub width: f64,
    /// 1 for a full-size circuit, and less for a short one.
    size: f64,
    /// Like `size`, but it goes on growing, for the features that give a circuit its shape.
    reach: f64,
}

impl Sizes {
    pub fn new(style: Style, length: f64, width: f64) -> Sizes {
        let reach = length / if style == Style::Street { 3000.0 } else { 4000.0 };
        Sizes { style, width, size: reach.min(1.2), reach: reach.min(reach.sqrt()) }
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

    /// Zero for a circuit that has a hairpin or two, sweepers and a back straight, is not too round, and is
    /// long enough.
    pub fn penalty(&self, circuit: &Circuit, length: f64) -> f64 {
        let is_hairpin =
            &|leg: &Leg| leg.turn > 2.4 && leg.circle.radius.abs() < 2.2 * self.tightest();
        let is_sweeper = &|leg: &Leg| leg.turn > 0.5 && leg.circle.radius.abs() > 110.0 * self.size;
        let count =
            |test: &dyn Fn(&Leg) -> bool| circuit.legs.iter().filter(|it| test(it)).count() as f64;
        let back_straight = circuit.legs[1..].iter().map(|leg| leg.straight).fold(0.0, f64::max);
        let roundest = if self.style == Style::Street { 0.4 } else { 0.34 };
        let shortfalls = [
            0.2 * (1.0 - count(is_hairpin)),
            0.1 * (count(is_hairpin) - (length / 2000.0).max(2.0).round()),
            if self.style == Style::Road { 0.1 * (2.0 - count(is_sweeper)) } else { 0.0 },
            0.3 * (1.0 - back_straight / (360.0 * self.size)),
            circuit.roundness() - roundest,
            0.9 - circuit.length() / length,
        ];
        shortfalls.iter().map(|shortfall| shortfall.max(0.0)).sum()
    }

    /// The circuit with a feature on a straight chosen by its length, if that is still a valid circuit.
    pub fn apply(
        &self,
        feature: Feature,
        circuit: &Circuit,
        random: &mut Random,
    ) -> Option<Circuit> {
        let mut place = random.between(0.0, circuit.legs[1..].iter().map(|leg| leg.straight).sum());
        let index = (1..circuit.legs.len()).find(|&index| {
            place -= circuit.legs[index].straight;
            place < 0.0
        })?;
        let leg = circuit.legs[index];
        let direction = if random.bits().is_multiple_of(2) { 1.0 } else { -1.0 };
        let mut cursor = Cursor { pose: leg.start, direction, circles: Vec::new() };
        let replaces = self.draw(feature, &mut cursor, &leg, random);
        let mut circles = circuit.circles();
        circles.splice(index..index + usize::from(replaces), cursor.circles);
        Circuit::around(&circles)
    }

    /// Draws a feature from the start of a leg, and says whether it replaces the leg's bend. The
    /// last bend turns as far as it must to meet the rest of the circuit.
    fn draw(&self, feature: Feature, cursor: &mut Cursor, leg: &Leg, random: &mut Random) -> bool {
        match feature {
            Feature::Hairpin => self.hairpin(cursor, leg, random),
            Feature::Infield => self.infield(cursor, leg, random),
            Feature::Complex => self.complex(cursor, leg, random),
            Feature::Block => self.block(cursor, leg, random),
            Feature::Step => self.step(cursor, leg, random),
            Feature::Esses => self.esses(cursor, leg, random),
            Feature::Chicane => self.chicane(cursor, leg, random),
            Feature::Sweeper => self.sweeper(cursor, leg, random),
            Feature::DoubleApex => self.double_apex(cursor, leg, random),
        }
        matches!(feature, Feature::Complex | Feature::Step | Feature::DoubleApex)
    }

    fn hairpin(&self, cursor: &mut Cursor, leg: &Leg, random: &mut Random) {
        let depth = self.reach * random.between(180.0, 480.0);
        cursor.run(leg.straight * random.between(0.1, 0.9));
        cursor.bend(random.between(40.0, 140.0), self.any_bend(random)).run(depth);
        cursor.bend(-random.between(160.0, 185.0), self.slow(random));
        cursor.run(depth * random.between(0.4, 1.0)).bend(90.0, self.any_bend(random));
    }

    fn infield(&self, cursor: &mut Cursor, leg: &Leg, random: &mut Random) {
        cursor.direction = 1.0;
        cursor.run(leg.straight * random.between(0.0, 0.5));
        if random.bits().is_multiple_of(2) {
            cursor.bend(random.between(60.0, 160.0), self.any_bend(random));
        } else {
            cursor.pose.heading += random.between(0.4, 1.3);
        }
        cursor.run(self.reach * random.between(120.0, 420.0));
        cursor.bend(-random.between(50.0, 130.0), self.any_bend(random));
        if random.bits().is_multiple_of(2) {
            cursor.run(self.reach * random.between(40.0, 320.0)).bend(-90.0, self.any_bend(random));
        }
    }

    fn complex(&self, cursor: &mut Cursor, leg: &Leg, random: &mut Random) {
        cursor.run(leg.straight * random.between(0.4, 1.4));
        for _ in 0..2 + random.bits() % 2 {
            cursor.bend(random.between(50.0, 170.0), self.any_bend(random));
            cursor.run(self.reach * random.between(30.0, 300.0));
            cursor.direction *= if random.bits().is_multiple_of(4) { 1.0 } else { -1.0 };
        }
    }

    fn block(&self, cursor: &mut Cursor, leg: &Leg, random: &mut Random) {
        let [outer, inner] = [self.slow(random), self.slow(random)];
        let depth = self.reach * random.between(40.0, 220.0);
        let across = self.reach * random.between(50.0, 240.0);
        let room = leg.straight - across - 2.0 * (outer + inner);
        cursor
            .run(room * random.between(0.15, 0.85))
            .bend(90.0, outer)
            .run(depth)
            .bend(-90.0, inner);
        cursor.run(across).bend(-90.0, inner).run(depth).bend(90.0, outer);
    }

    fn step(&self, cursor: &mut Cursor, leg: &Leg, random: &mut Random) {
        let (radius, degrees) = (leg.circle.radius.abs(), leg.turn.to_degrees());
        let early = leg.straight * random.between(0.25, 0.6);
        // The two sides of a parallelogram that the corner is not on.
        let fillets = 2.0 * radius * tan(leg.turn / 2.0);
        cursor.direction = leg.circle.radius.signum();
        cursor.run(leg.straight - early).bend(degrees, radius);
        cursor.run(self.reach * random.between(30.0, 160.0)).bend(-degrees, radius);
        cursor.run(early - fillets).bend(degrees, radius);
    }

    fn esses(&self, cursor: &mut Cursor, leg: &Leg, random: &mut Random) {
        let swing = random.between(55.0, 95.0);
        cursor.run(leg.straight * random.between(0.02, 0.3));
        for bend in 0..3 + random.bits() % 2 {
            let degrees = swing * if bend == 0 { 0.55 } else { random.between(0.85, 1.15) };
            cursor.bend(degrees, 1.3 * self.medium(random)).run(random.between(8.0, 30.0));
            cursor.direction = -cursor.direction;
        }
    }

    fn chicane(&self, cursor: &mut Cursor, leg: &Leg, random: &mut Random) {
        cursor.run(leg.straight * random.between(0.45, 0.8));
        cursor.bend(random.between(50.0, 80.0), self.slow(random)).run(random.between(8.0, 25.0));
        cursor.bend(-90.0, self.slow(random));
    }

    fn sweeper(&self, cursor: &mut Cursor, leg: &Leg, random: &mut Random) {
        cursor.run(leg.straight * random.between(0.3, 0.7));
        cursor.pose =
            cursor.pose.shifted(0.0, -cursor.direction * leg.straight * random.between(0.08, 0.26));
        cursor.bend(45.0, self.fast(random).max(leg.straight * random.between(0.35, 0.9)));
    }

    fn double_apex(&self, cursor: &mut Cursor, leg: &Leg, random: &mut Random) {
        let mut radii = [self.fast(random) * 0.6 + 0.4 * self.tightest(), self.any_bend(random)];
        radii.rotate_left(random.bits() as usize % 2);
        cursor.direction = leg.circle.radius.signum();
        cursor.run(leg.straight - radii[0] * random.between(0.2, 1.0));
        cursor.bend(leg.turn.to_degrees() * random.between(0.35, 0.6), radii[0]);
        cursor.run(random.between(8.0, 50.0)).bend(90.0, radii[1]);
    }
}

fn tan(angle: f64) -> f64 {
    let (sin, cos) = race_api::math::sin_cos(angle);
    sin / cos
}

/// Draws a road, and notes the circle of each bend.
struct Cursor {
    pose: Pose,
    /// 1 if positive angles turn left, -1 if right.
    direction: f64,
    circles: Vec<Circle>,
}

impl Cursor {
    fn run(&mut self, length: f64) -> &mut Cursor {
        self.pose = self.pose.shifted(length, 0.0);
        self
    }

    fn bend(&mut self, degrees: f64, radius: f64) -> &mut Cursor {
        let signed = radius * self.direction * degrees.signum();
        self.circles.push(Circle::touching(self.pose, signed));
        self.pose = self.pose.advanced(radius * degrees.abs().to_radians(), 1.0 / signed);
        self
    }
}
