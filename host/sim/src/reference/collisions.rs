//! Single contacts between two cars.

use super::{Row, rows};
use crate::collision::{Body, resolve, severity};
use crate::plane::{between, dot, length};
use race_api::math::sin_cos;
use race_api::units::FOOT;

fn body(row: &Row, car: &str) -> Body {
    let si = |column: &str| row.si(&format!("{car}_{column}"));
    let (sin, cos) =
        sin_cos(row.number(&format!("{car}_heading")) + row.number(&format!("{car}_alpha")));
    Body {
        position: [si("x"), si("y")],
        velocity: [si("xdot"), si("ydot")],
        nose: [cos, sin],
        half_size: [10.0 * FOOT, 5.0 * FOOT],
    }
}

#[test]
fn contacts_are_rarss_but_parting_cars_do_not_bounce() {
    let rows = rows("collisions.csv");
    assert_eq!(rows.len(), 48);
    for row in rows {
        let mut cars = ["a", "b"].map(|car| (car, body(&row, car)));
        cars.sort_by(|a, b| length(b.1.velocity).total_cmp(&length(a.1.velocity)));
        let [(_, faster), (_, slower)] = &mut cars;
        let parting = dot(
            between(faster.position, slower.position),
            between(faster.velocity, slower.velocity),
        ) > 0.0;
        let closing = resolve(faster, slower);
        row.expect("contact", closing.is_some().into(), 0.0);
        for ((car, after), share) in cars.into_iter().zip([2.0, 4.0]) {
            row.expect_si(&format!("{car}_new_x"), after.position[0], 1e-9);
            row.expect_si(&format!("{car}_new_y"), after.position[1], 1e-9);
            if parting {
                assert_eq!(after.velocity, body(&row, car).velocity);
            } else {
                row.expect_si(&format!("{car}_new_xdot"), after.velocity[0], 1e-9);
                row.expect_si(&format!("{car}_new_ydot"), after.velocity[1], 1e-9);
                row.expect(
                    &format!("{car}_damage"),
                    (severity(closing.unwrap_or(0.0)) / share).floor(),
                    0.0,
                );
            }
        }
    }
}
