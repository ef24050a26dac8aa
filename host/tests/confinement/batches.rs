//! Races that are stepped together come out as they would alone.

use super::bench::*;
use race_plugins::{Budgets, Catalogue, Entry, Options};
use race_run::{BatchRunner, Finish, Observer, Refusal, Run, Start};
use race_sim::{LogLine, Notes, Outcome, Race, Reason};
use std::collections::BTreeSet;

#[derive(Default)]
struct Ticks(u64);

impl Observer for Ticks {
    fn observe(&mut self, _: &Race, _: &Notes) {
        self.0 += 1;
    }
}

fn start(track: &str, entries: &[Entry], seed: u64) -> Start {
    let grid = grid(track, entries, seed);
    Start {
        race: Race::new(grid.spec).unwrap(),
        drivers: grid.drivers,
        needs_log: false,
        watching: false,
    }
}

/// A race for each list of drivers, on varied tracks and seeds.
pub fn starts(catalogue: &Catalogue, grids: &[&str]) -> Vec<Start> {
    let start = |(seed, grid): (usize, &&str)| {
        start(["oval", "track"][seed % 2], &catalogue.entries(&[grid]).unwrap(), seed as u64)
    };
    grids.iter().enumerate().map(start).collect()
}

fn alone(start: &Start) -> Outcome {
    let run = Run::from_race(start.race.clone(), &start.drivers).unwrap();
    run.run_to_end(&mut ()).unwrap().race.outcome()
}

/// Returns how each race of a batch ended, and how many attempts they took in all.
fn together(starts: &[Start]) -> (Vec<Result<Finish, Vec<Refusal>>>, usize) {
    let (mut endings, mut attempts): (Vec<_>, _) = (starts.iter().map(|_| None).collect(), 0);
    let observe = |_, _: &Race| {
        attempts += 1;
        Ok(Ticks::default())
    };
    let result = BatchRunner::default().run_observed(starts, observe, |index, ending| {
        let ending = ending.inspect(|(finish, ticks)| assert_eq!(ticks.0, finish.race.tick()));
        assert!(endings[index].replace(ending.map(|(finish, _)| finish)).is_none());
        Ok(())
    });
    result.unwrap();
    (endings.into_iter().map(Option::unwrap).collect(), attempts)
}

/// Returns the outcomes, and how many attempts they took.
#[track_caller]
pub fn assert_as_alone(starts: &[Start]) -> (Vec<Outcome>, usize) {
    let (endings, attempts) = together(starts);
    let outcomes: Vec<_> = endings.into_iter().map(|it| it.unwrap().race.outcome()).collect();
    assert_eq!(outcomes, starts.iter().map(alone).collect::<Vec<_>>());
    (outcomes, attempts)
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
    let run = |trust| assert_as_alone(&starts(&folder.catalogue(trusting(trust)), &grids));
    let runs = std::thread::scope(|scope| {
        [false, false, true]
            .map(|trust| scope.spawn(move || run(trust)))
            .map(|run| run.join().unwrap())
    });
    assert!(runs.iter().all(|run| *run == runs[0] && run.1 == grids.len()));
}

#[test]
fn cars_share_their_code_only_if_swapping_their_statics_keeps_them_apart() {
    let folder = Folder::new();
    for (kind, copies) in [("PLAIN", 1), ("CONSTRUCTED", 4), ("THREAD_LOCAL", 4)] {
        folder.build("statics", "own", &["-DPLACE", &format!("-D{kind}")]);
        let starts = starts(&folder.catalogue(trusting(false)), &["own,own"; 2]);
        let (outcomes, attempts) = assert_as_alone(&starts);
        assert!(attempts == 2 && outcomes.iter().all(|it| reasons(it).is_empty()), "{kind}");

        let mut places = BTreeSet::new();
        let observe = |_, _: &Race| Ok(Vec::<LogLine>::new());
        let result = BatchRunner::default().run_observed(&starts, observe, |_, ending| {
            places.extend(ending.unwrap().1.into_iter().map(|line| line.text));
            Ok(())
        });
        assert_eq!((result.is_ok(), places.len()), (true, copies), "{kind}");
    }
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
        assert_as_alone(&starts(&folder.catalogue(Options { budgets, ..trusting(false) }), &grids));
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
fn a_failure_that_happens_only_once_never_counts_beside_one_that_repeats() {
    let folder = Folder::new();
    folder.build("broken", "broken", &[]).troubled("reads", "READS_TABLE");
    let flags = ["-DREADS_TABLE", "-DSEGFAULTS"];
    folder.compile(&source("tests/fixtures/troubled.c"), "doomed", &flags);
    let write_tables = |table: &str| {
        folder.write("reads.data/table.bin", table);
        folder.write("doomed.data/table.bin", table);
    };
    write_tables("table");
    for (trust, grid) in [
        (false, "reads,broken:act=segfault:when=50"),
        (false, "reads,broken:act=give_up:when=50"),
        (true, "reads,broken:act=give_up:when=50"),
        (false, "doomed"),
    ] {
        let starts = starts(&folder.catalogue(trusting(trust)), &[grid]);
        let (undisturbed, attempts) = assert_as_alone(&starts);
        assert_eq!((reasons(&undisturbed[0]), attempts), (vec![Reason::Crashed], 2), "{grid}");

        for disturbed in 1..=attempts {
            let (mut attempt, mut outcomes) = (0, Vec::new());
            let observe = |_, _: &Race| {
                attempt += 1;
                write_tables(if attempt == disturbed { "" } else { "table" });
                Ok(())
            };
            let result = BatchRunner::default().run_observed(&starts, observe, |_, ending| {
                outcomes.push(ending.unwrap().0.race.outcome());
                Ok(())
            });
            result.unwrap();
            assert_eq!(outcomes, undisturbed, "{grid}, disturbed in attempt {disturbed}");
        }
    }
}

#[test]
fn cars_that_fit_their_budgets_alone_do_not_retire_for_sharing_a_worker() {
    let folder = Folder::new();
    folder.build("broken", "broken", &[]);
    let budgets = Budgets { memory: 64, ..Budgets::DEFAULT };
    let catalogue = folder.catalogue(Options { budgets, ..trusting(false) });
    let (outcomes, _) = assert_as_alone(&starts(&catalogue, &["broken:act=feast:when=3"; 6]));
    assert!(outcomes.iter().all(|outcome| reasons(outcome).is_empty()));
}

#[test]
fn cars_that_would_share_a_worker_have_the_open_files_that_each_has_alone() {
    let folder = Folder::new();
    folder.troubled("keeps", "KEEPS_FILES").build("everyday", "quiet", &["-DQUIET_FILES"]);
    let catalogue = folder.catalogue(trusting(false));
    for (driver, races) in [("keeps", 24), ("quiet", 4)] {
        let (outcomes, _) = assert_as_alone(&starts(&catalogue, &vec![driver; races]));
        assert!(outcomes.iter().all(|outcome| reasons(outcome).is_empty()), "{driver}");
    }
}

#[test]
fn copies_that_do_not_fit_into_one_process_never_retire_for_that() {
    let folder = Folder::new();
    folder.troubled("tls", "STATIC_TLS");
    folder.write(
        "season.toml",
        "entries = ['tls.so']\ntracks = ['paddock']\nlaps = 1\nrepeats = 64\nreplays = 0",
    );
    for mode in ["-o confined", "-o trusted --trust"] {
        let row = &folder.json(&format!("season -j1 {mode}"))["standings"][0];
        assert!(row["starts"] == 64 && row["retirements"] == 0, "{row}");
    }
    assert!(folder.failure("oval 64 1 fast -d tls.so --trust", 1).contains("static TLS"));
}

#[test]
fn cars_do_not_meet_in_their_working_folder() {
    let folder = Folder::new();
    folder.build("statics", "filer", &["-DFILES"]);
    assert_as_alone(&starts(&folder.catalogue(trusting(false)), &["filer,filer"; 3]));
}

#[test]
fn a_refusal_costs_only_its_own_race() {
    let folder = Folder::new();
    folder.build("broken", "broken", &[]);
    let races =
        starts(&folder.catalogue(trusting(false)), &["broken:act=refuse:when=create", "broken"]);
    let (endings, _) = together(&races);
    assert!(endings[0].as_ref().is_err_and(|refusals| refusals[0].cause.contains("too twisty")));
    assert_eq!(endings[1].as_ref().unwrap().race.outcome(), alone(&races[1]));
}

#[test]
fn races_side_by_side_keep_their_own_hashes_when_one_crashes() {
    let folder = Folder::new();
    folder.build("broken", "broken", &[]).build("statics", "statics", &[]);
    let drivers = ["statics,broken:act=segfault:when=50,statics,broken,follower"];
    let entries = folder.catalogue(trusting(false)).entries(&drivers).unwrap();
    let grid = grid("oval", &entries, 0);
    let race = Race::side_by_side(grid.spec, &[0, 1, 2, 3, 4]).unwrap();
    let start_of_all = Start { race, drivers: grid.drivers, needs_log: false, watching: false };
    let together = together(&[start_of_all]).0.remove(0).unwrap();
    assert_eq!(together.outcomes().len(), entries.len());
    for (seed, (outcome, entry)) in
        together.outcomes().into_iter().zip(entries.chunks(1)).enumerate()
    {
        assert_eq!(outcome.hash, alone(&start("oval", entry, seed as u64)).hash);
    }
}
