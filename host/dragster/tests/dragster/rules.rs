use crate::{OPTIMA, play};
use race_dragster::{Buttons, LINE, Outcome, Play, State, Time, plot};

#[test]
fn all_transitions_have_the_checksum_of_the_console_game() {
    let (mut hash, mut count) = (0xcbf2_9ce4_8422_2325_u64, 0);
    let gearboxes = [false, true].map(|clutch| (0..=4).map(move |gear| (clutch, gear)));
    for phase in 0..8 {
        for (clutch, gear) in gearboxes.clone().into_iter().flatten() {
            for (engine_speed, speed) in (0..=31).flat_map(|r| (0..=253).map(move |v| (r, v))) {
                for buttons in Buttons::ALL {
                    let next = State { clutch, gear, engine_speed, speed }.next(phase, buttons);
                    let bytes = |s: State| [s.clutch.into(), s.gear, s.engine_speed, s.speed];
                    for byte in next.map_or([255; 4], bytes) {
                        hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
                    }
                    count += 1;
                }
            }
        }
    }
    assert_eq!((count, hash), (2_600_960, 0xfc74_d5fc_545e_f3c1));
}

#[test]
fn releasing_the_clutch_is_a_false_start_until_step_1() {
    let early = play("10", "2").result(0);
    assert_eq!((early.outcome, early.step, early.time()), (Some(Outcome::Early), 0, None));
    let moving: Vec<_> = play("3", "222").steps(0).filter(|run| run.step > 0).take(3).collect();
    let motion = |step: usize| (moving[step - 1].state.speed, moving[step - 1].distance);
    assert_eq!([motion(1), motion(2), motion(3)], [(0, 0), (2, 0), (4, 2)]);
}

#[test]
fn eleven_steps_of_throttle_out_of_gear_blow_the_engine() {
    let run = play("2222222222", "2").result(3);
    assert_eq!((run.outcome, run.step), (Some(Outcome::Blown), 1));
}

#[test]
fn a_play_written_down_step_by_step_keeps_its_steps() {
    for original in [play("1000", ""), play("2023", "202")] {
        let mut copy = Play::default();
        original.steps(0).take(82).for_each(|run| copy.set(run.step, run.buttons));
        assert_eq!(copy, original);
    }
}

#[test]
fn the_clock_cuts_off_and_runs_out() {
    let shown = [0, 165, 166, 167, 168, 180].map(|steps| Time { steps }.to_string());
    assert_eq!(shown, ["0.00", "5.51", "5.54", "5.57", "5.61", "6.01"]);
    let idle = play("", "0").result(0);
    assert_eq!((idle.outcome, idle.step), (Some(Outcome::TimedOut), 2995));
    assert_eq!(idle.clock().to_string(), "99.99");
}

#[test]
fn the_limit_is_5_57_on_six_offsets() {
    let times: Vec<String> = OPTIMA.iter().map(|optimum| optimum.time.to_string()).collect();
    assert_eq!(times, ["5.57", "5.57", "5.57", "5.57", "5.61", "5.61", "5.57", "5.57"]);
    let short_by = |steps: usize| OPTIMA.iter().map(|optimum| LINE - optimum.reach[steps]).min();
    assert_eq!([short_by(166), short_by(165)], [Some(155), Some(408)]);
}

#[test]
fn each_optimum_replays_to_its_start_time_and_distance() {
    for optimum in OPTIMA.iter() {
        let run = optimum.play.result(optimum.offset);
        assert_eq!((run.time(), run.distance), (Some(optimum.time), optimum.distance()));
        let start = optimum.play.steps(optimum.offset).find(|run| run.step == 0);
        assert_eq!(start.unwrap().state, optimum.start);
    }
}

#[test]
fn any_run_has_a_plot_whose_title_stays_text() {
    for play in [play("10", ""), play("22222222222", ""), play("", "0"), OPTIMA[0].play.clone()] {
        let svg = plot("<b>", &play, 0);
        assert!(svg.contains("&lt;b&gt;") && !svg.contains("NaN") && !svg.contains("inf"));
    }
}
