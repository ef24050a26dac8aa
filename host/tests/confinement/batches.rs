//! Races that are stepped together come out as they would alone.

use super::bench::*;
use race_plugins::{Budgets, Catalogue, Drivers, Heat, Observer, Options, Paddock};
use race_sim::{Outcome, Race, Reason};

#[derive(Default)]
struct Steps(u64);

impl Observer for Steps {
    fn after_step(&mut self, _: &Race) {
        self.0 += 1;
    }
}

/// A heat for each list of drivers, on varied tracks and seeds.
fn heats(catalogue: &Catalogue, grids: &[&str]) -> Vec<Heat> {
    let heat = |(seed, grid): (usize, &&str)| {
        let entries = catalogue.entries(&[grid]).unwrap();
        Heat::new(spec(["oval", "track"][seed % 2], &entries, seed as u64), entries).unwrap()
    };
    grids.iter().enumerate().map(heat).collect()
}

fn alone(heat: &Heat) -> Outcome {
    let mut race = heat.race.clone();
    let mut drivers = Drivers::seat(&mut race, &heat.entries).unwrap();
    while !race.is_over() {
        drivers.drive(&mut race);
        race.step();
    }
    drivers.finish(&mut race);
    race.outcome()
}

/// Returns the outcomes, and how many starts they took.
#[track_caller]
fn assert_as_alone(heats: &[Heat]) -> (Vec<Outcome>, usize) {
    let (mut outcomes, mut starts) = (vec![None; heats.len()], 0);
    let observe = |_, _: &Race| (starts += 1, Steps::default()).1;
    Paddock::default().run_with(heats, observe, |index, finish| {
        let finish = finish.unwrap();
        assert_eq!(finish.observer.0, finish.race.tick());
        assert!(outcomes[index].replace(finish.race.outcome()).is_none());
    });
    let outcomes: Vec<_> = outcomes.into_iter().map(Option::unwrap).collect();
    assert_eq!(outcomes, heats.iter().map(alone).collect::<Vec<_>>());
    (outcomes, starts)
}

fn reasons(outcome: &Outcome) -> Vec<Reason> {
    outcome.cars.iter().filter_map(|car| car.reason).collect()
}

#[test]
fn sound_races_run_once_from_several_threads() {
    let folder = Folder::new();
    let shares = "-DFLAGS=RACE_DRIVES_POINT_MASS|RACE_SHARES_LIBRARY";
    folder.build("statics", "statics", &[]).build("plain", "plain", &[shares]);
    let grids =
        ["statics,plain,follower", "plain,statics,statics", "follower", "statics", "plain,plain"];
    let run = |trust| assert_as_alone(&heats(&folder.catalogue(trusting(trust)), &grids));
    let runs = std::thread::scope(|scope| {
        [false, false, true]
            .map(|trust| scope.spawn(move || run(trust)))
            .map(|run| run.join().unwrap())
    });
    assert!(runs.iter().all(|run| *run == runs[0] && run.1 == grids.len()));
}

#[test]
fn a_failure_in_one_race_changes_no_other() {
    let folder = Folder::new();
    folder.build("broken", "broken", &[]).build("statics", "statics", &[]);
    let budgets = Budgets { reserve: 0.1, memory: 64, ..Budgets::DEFAULT };
    let grids = [
        "broken,statics",
        "broken:act=segfault:when=300,broken",
        "broken:act=exit:when=create",
        "broken:act=give_up:when=7,statics",
        "broken:act=loop:when=40",
        "broken:act=abort:when=destroy",
        "broken:act=hoard:when=9",
        "broken:act=scribble:when=0",
        "statics,broken",
    ];
    let (outcomes, _) =
        assert_as_alone(&heats(&folder.catalogue(Options { budgets, ..trusting(false) }), &grids));
    use Reason::*;
    let expected: [&[Reason]; 9] = [
        &[],
        &[Crashed],
        &[Crashed],
        &[Crashed],
        &[Timeout],
        &[Crashed],
        &[Memory],
        &[BadOutput],
        &[],
    ];
    assert_eq!(outcomes.iter().map(reasons).collect::<Vec<_>>(), expected);
}

#[test]
fn cars_that_fit_their_budgets_alone_do_not_retire_for_sharing_a_worker() {
    let folder = Folder::new();
    folder.build("broken", "broken", &[]);
    let budgets = Budgets { memory: 64, ..Budgets::DEFAULT };
    let catalogue = folder.catalogue(Options { budgets, ..trusting(false) });
    let (outcomes, _) = assert_as_alone(&heats(&catalogue, &["broken:act=feast:when=3"; 6]));
    assert!(outcomes.iter().all(|outcome| reasons(outcome).is_empty()));
}

#[test]
fn cars_do_not_meet_in_their_working_folder() {
    let folder = Folder::new();
    folder.build("statics", "filer", &["-DFILES"]);
    assert_as_alone(&heats(&folder.catalogue(trusting(false)), &["filer,filer"; 3]));
}

#[test]
fn a_refusal_costs_only_its_own_heat() {
    let folder = Folder::new();
    folder.build("broken", "broken", &[]);
    let heats =
        heats(&folder.catalogue(trusting(false)), &["broken:act=refuse:when=create", "broken"]);
    let results = Paddock::default().run(&heats);
    assert!(results[0].as_ref().is_err_and(|error| error.to_string().contains("too twisty")));
    assert_eq!(results[1].as_ref().unwrap().race.outcome(), alone(&heats[1]));
}

#[test]
fn races_side_by_side_keep_their_own_hashes_when_one_crashes() {
    let folder = Folder::new();
    folder.build("broken", "broken", &[]).build("statics", "statics", &[]);
    let drivers = ["statics,broken:act=segfault:when=50,statics,broken,follower"];
    let entries = folder.catalogue(trusting(false)).entries(&drivers).unwrap();
    let race = Race::side_by_side(spec("oval", &entries, 0), &[0, 1, 2, 3, 4]).unwrap();
    let together =
        Paddock::default().run(&[Heat { race, entries: entries.clone() }]).remove(0).unwrap();
    assert_eq!(together.outcomes().len(), entries.len());
    for (seed, (outcome, entry)) in
        together.outcomes().into_iter().zip(entries.chunks(1)).enumerate()
    {
        let heat = Heat::new(spec("oval", entry, seed as u64), entry.into()).unwrap();
        assert_eq!(outcome.hash, alone(&heat).hash);
    }
}
