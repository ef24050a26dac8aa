//! RARS's recovery helper.

use race_api::units::FOOT;
use race_api::{Controls, Situation};

/// What RARS's `stuck` proposes for a point mass that is off the road, going the wrong way or nearly
/// standing; `None` if all is well. It knows nothing of barriers, which a
/// [`Recovery`](super::Recovery) copes with.
pub fn stuck(now: &Situation) -> Option<Controls> {
    let (speed, across, backward) = (now.speed, now.lateral_speed, now.forward_speed < 0.0);
    let back_up = Controls::point_mass(0.0, if speed > 10.0 * FOOT { 0.0 } else { -15.0 * FOOT });
    let crawl = |side: f64| Controls::point_mass(0.03 * side, 0.66667 * speed + 10.0 * FOOT);
    if now.to_left < 0.0 || now.to_right < 0.0 {
        let side = if now.to_left < 0.0 { 1.0 } else { -1.0 };
        let outward = side * across;
        Some(if outward > speed / 2.0 || (backward && outward > -speed / 2.0) {
            back_up
        } else {
            crawl(if outward < -speed / 2.0 { side } else { -side })
        })
    } else if backward {
        Some(if across.abs() > 0.866 * speed { crawl(-across.signum()) } else { back_up })
    } else if speed < 15.0 * FOOT {
        let side = if now.to_right > now.to_left { 1.0 } else { -1.0 };
        Some(crawl(if side * across < -0.7 * speed { -side } else { side }))
    } else {
        None
    }
}
