//! Creating the instances of a race. Stock drivers spend most of a short race on that, planning.

use super::Library;
use super::instance::Instance;
use crate::backend::InstanceSetup;
use crate::backend::rivals::SharedRivals;
use crate::note_buffer::NoteBuffer;
use crate::{Fault, platform};
use std::sync::{Arc, Mutex, PoisonError};
use std::{panic, thread};

/// All that an instance is created from.
pub(super) struct Creation {
    pub car: usize,
    pub library: Arc<Library>,
    pub setup: InstanceSetup,
    pub rivals: SharedRivals,
}

/// A car's index, and its instance.
type Created = (usize, Result<Instance, Fault>);

impl Creation {
    fn run(self, notes: &Arc<NoteBuffer>) -> Created {
        let Creation { car, library, setup, rivals } = self;
        (car, platform::without_unwinding(|| Instance::create(library, setup, rivals, notes, car)))
    }
}

/// Creates them all, in no particular order. With a `spare_core`, two stock libraries plan at once.
/// None of those logs anything meanwhile, so the race's log stays in order.
pub(super) fn create_all(
    all: Vec<Creation>,
    spare_core: bool,
    notes: &Arc<NoteBuffer>,
) -> Vec<Created> {
    let (mut by_library, mut own) = (Vec::<Vec<Creation>>::new(), Vec::new());
    for creation in all {
        match by_library.iter_mut().find(|group| group[0].library.shares_code(&creation.library)) {
            Some(group) => group.push(creation),
            None if spare_core && creation.library.is_stock() => by_library.push(vec![creation]),
            None => own.push(creation),
        }
    }
    let (needs_help, queue) = (by_library.len() > 1, Mutex::new(by_library.into_iter()));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || std::iter::from_fn(next).flatten().map(|it| it.run(notes)).collect::<Vec<_>>();
    thread::scope(|scope| {
        // If the thread cannot be started, this one does its share.
        let helper = needs_help.then(|| thread::Builder::new().spawn_scoped(scope, work));
        let mut created: Vec<_> = own.into_iter().map(|it| it.run(notes)).collect();
        created.extend(work());
        if let Some(Ok(helper)) = helper {
            created.extend(helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        created
    })
}
