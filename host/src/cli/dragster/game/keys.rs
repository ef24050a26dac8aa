//! Two buttons from a keyboard. Most terminals report only presses, so each button has one key that
//! holds it and one that lets it go. Where releases are reported, they let it go too.

use race_dragster::Buttons;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyEventKind};

/// The player's buttons, as the keys have set them.
#[derive(Default)]
pub struct ButtonKeys {
    held: Buttons,
    /// What was pressed since the last step, which counts for one step however brief it was.
    tapped: Buttons,
}

impl ButtonKeys {
    pub fn take(&mut self, key: KeyEvent) {
        use KeyCode::{Char, Down, Left, Right, Up};
        let pressed = key.kind != KeyEventKind::Release;
        match key.code {
            _ if key.kind == KeyEventKind::Repeat => {}
            Up | Char('w' | 'W') => {
                self.held.throttle = pressed;
                self.tapped.throttle |= pressed;
            }
            Left | Char('a' | 'A') => {
                self.held.clutch = pressed;
                self.tapped.clutch |= pressed;
            }
            Down | Char('s' | 'S') if pressed => self.held.throttle = false,
            // A shift is the release of the clutch, after one step of holding it if need be.
            Right | Char('d' | 'D' | ' ') if pressed => {
                self.tapped.clutch |= !self.held.clutch;
                self.held.clutch = false;
            }
            _ => {}
        }
    }

    /// The buttons for the next step.
    pub fn buttons(&mut self) -> Buttons {
        let (held, tapped) = (self.held, std::mem::take(&mut self.tapped));
        Buttons { throttle: held.throttle || tapped.throttle, clutch: held.clutch || tapped.clutch }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use KeyCode::{Down, Left, Right, Up};
    use ratatui::crossterm::event::KeyModifiers;

    /// The digits of a run in which these keys come before each step.
    fn played(steps: &[&[KeyEvent]]) -> String {
        let mut state = ButtonKeys::default();
        let step = |keys: &&[KeyEvent]| {
            keys.iter().for_each(|&key| state.take(key));
            state.buttons().digit()
        };
        steps.iter().map(step).collect()
    }

    #[test]
    fn presses_alone_can_hold_and_release_both_buttons() {
        let [up, down, left, right] = [Up, Down, Left, Right].map(KeyEvent::from);
        let steps: [&[_]; 8] = [&[left], &[up], &[up], &[right], &[right], &[], &[down], &[]];
        assert_eq!(played(&steps), "13323200");
    }

    #[test]
    fn a_release_lets_go_but_the_briefest_tap_counts() {
        let release =
            |code| KeyEvent::new_with_kind(code, KeyModifiers::NONE, KeyEventKind::Release);
        let steps: [&[_]; 5] =
            [&[Up.into()], &[], &[release(Up)], &[Left.into(), release(Left)], &[]];
        assert_eq!(played(&steps), "22010");
    }
}
