//! One car's instance of a driver.

use super::Library;
use super::services::Services;
use super::table::DriveFn;
use crate::backend::packing::{Arena, Plain};
use crate::backend::rivals::SharedRivals;
use crate::backend::{InstanceResult, InstanceSetup};
use crate::note_buffer::NoteBuffer;
use crate::platform::{self, WorkingFolder};
use crate::{Error, Failure, Fault};
use race_api::{Cockpit, Controls, abi};
use std::ffi::c_void;
use std::sync::Arc;

pub(crate) struct Instance {
    /// None unless `create` succeeded and `destroy` is still to come.
    state: Option<*mut c_void>,
    /// CPU time so far, s. Its caller adds that of the ticks.
    pub cpu_time: f64,
    pub field: SharedRivals,
    folder: Option<WorkingFolder>,
    services: Arc<Services>,
    library: Arc<Library>,
    _setup: Arena,
}

// SAFETY: the ABI lets any thread call an instance, if only one does at a time.
unsafe impl Send for Instance {}
// SAFETY: every call takes `&mut self`.
unsafe impl Sync for Instance {}

impl Instance {
    /// Calls the driver's `create`. What it notes goes into `notes` as that of `car`.
    pub fn create(
        library: Arc<Library>,
        setup: InstanceSetup,
        field: SharedRivals,
        notes: &Arc<NoteBuffer>,
        car: usize,
    ) -> Result<Instance, Fault> {
        let started = platform::thread_time();
        let mut arena = Arena::new(setup.growth);
        let folder = WorkingFolder::of(&setup.folders);
        let services = Arc::new(Services::new(setup, car, notes.clone()));
        let host = arena.keep(services.table(arena.size::<abi::Host>()));
        let setup = services.setup.to_abi(&mut arena, host, field.list());
        let mut instance = Instance {
            state: None,
            cpu_time: 0.0,
            field,
            folder,
            services,
            library,
            _setup: arena,
        };
        let mut state = std::ptr::null_mut();
        let status = instance.library.table.create.map_or(abi::OK, |create| {
            // SAFETY: the instance keeps the library, and all that the setup points at, in place.
            instance.call(|| unsafe { create(setup, &mut state) })
        });
        match status {
            abi::OK => instance.state = Some(state),
            abi::REFUSED => {
                let fault = instance.fault(status).of_driver()?;
                return Err(Fault { failure: Failure::Refused, ..fault });
            }
            _ => return Err(instance.fault(status)),
        }
        instance.cpu_time = platform::thread_time() - started;
        Ok(instance)
    }

    #[inline]
    pub fn drive(&mut self, cockpit: &Cockpit, controls: &mut Controls) -> Result<(), Fault> {
        // SAFETY: a cockpit starts with its situation, and holds the arrays that follow it.
        unsafe { self.tick(self.library.table.drive, std::ptr::from_ref(cockpit).cast(), controls) }
    }

    /// Calls `drive` with what `pack_cockpit` made.
    #[inline]
    pub(super) fn drive_packed(
        &mut self,
        view: &[u64],
        controls: &mut Controls,
    ) -> Result<(), Fault> {
        assert!(view.len() >= abi::Situation::WORDS);
        // SAFETY: it is aligned and long enough, and the host packed its arrays.
        unsafe { self.tick(self.library.table.drive, view.as_ptr().cast(), controls) }
    }

    /// Calls `drive` or the dragster's `step`, with a packed situation and controls of any size.
    pub(super) fn call_grown(
        &mut self,
        dragster: bool,
        view: &[u64],
        controls: &mut [u64],
    ) -> Result<(), Fault> {
        match dragster {
            true => self.tick_packed(self.library.table.step, view, controls),
            false => self.tick_packed(self.library.table.drive, view, controls),
        }
    }

    /// A quicker way to call it, unless it has a working folder, and the library to guard that with.
    pub(super) fn direct_call(&self) -> Option<(DirectCall, &Arc<Library>)> {
        let direct_call = DirectCall { drive: self.library.table.drive?, state: self.state? };
        (self.library.is_stock() || self.folder.is_none()).then_some((direct_call, &self.library))
    }

    /// The fault that a status other than `OK` means.
    #[cold]
    pub fn fault(&self, status: i32) -> Fault {
        let mut state = self.services.state();
        if let Some(error) = state.host_failure.take() {
            return error.into();
        }
        if self.folder.as_ref().is_some_and(|folder| !folder.is_usable()) {
            let cause = "this system lets no thread have its own working folder, so the driver may \
                         have missed its data files; run it without --trust";
            return Error::Host(cause.into()).into();
        }
        let explanation = state.explanation.take();
        Fault::crashed(explanation.unwrap_or(format!("it returned the status {status}")))
    }

    /// Calls the driver's `destroy`, unless that has been done. It fails if the host has failed the
    /// instance at any time, even though the driver went on.
    pub fn destroy(&mut self) -> Result<InstanceResult, Fault> {
        if let (Some(state), Some(destroy)) = (self.state.take(), self.library.table.destroy) {
            let started = platform::thread_time();
            // SAFETY: the state is from `create`, and was taken so that nothing uses it again.
            self.call(|| unsafe { destroy(state) });
            self.cpu_time += platform::thread_time() - started;
        }
        let mut state = self.services.state();
        state.host_failure.take().map_or(Ok(()), Err)?;
        let stored = std::mem::take(&mut state.stored);
        Ok(InstanceResult { stored, cpu_time: self.cpu_time.max(0.0) })
    }

    #[inline]
    fn tick_packed<S: Plain, C: Plain>(
        &mut self,
        function: Option<unsafe extern "C" fn(*mut c_void, *const S, *mut C) -> i32>,
        view: &[u64],
        controls: &mut [u64],
    ) -> Result<(), Fault> {
        assert!(view.len() >= S::WORDS && controls.len() >= C::WORDS);
        // SAFETY: both are aligned and long enough, and the host packed the arrays of the view.
        unsafe { self.tick(function, view.as_ptr().cast(), controls.as_mut_ptr().cast()) }
    }

    /// # Safety
    /// The function must be the library's, and the pointers as the ABI promises them to it.
    #[inline]
    unsafe fn tick<S, C>(
        &mut self,
        function: Option<unsafe extern "C" fn(*mut c_void, *const S, *mut C) -> i32>,
        situation: *const S,
        controls: *mut C,
    ) -> Result<(), Fault> {
        let (Some(function), Some(state)) = (function, self.state) else {
            return Err(Fault::crashed("it has no function for this kind of car"));
        };
        // SAFETY: the state is live, and `&mut self` excludes another call.
        match self.call(|| unsafe { function(state, situation, controls) }) {
            abi::OK => Ok(()),
            status => Err(self.fault(status)),
        }
    }

    #[inline]
    fn call<T>(&self, code: impl FnOnce() -> T) -> T {
        let _folder = self.folder.as_ref().map(|folder| self.enter(folder));
        self.library.call(code)
    }

    fn enter(&self, folder: &WorkingFolder) -> Option<impl Sized + use<>> {
        folder.enter().unwrap_or_else(|error| {
            let error = Error::host("its working folder cannot be entered", &error);
            self.services.state().host_failure = Some(error);
            None
        })
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // Its race has been given up, or it has been destroyed already.
        self.destroy().ok();
    }
}

/// An instance's `drive`, for the fast path.
#[derive(Clone, Copy)]
pub(super) struct DirectCall {
    drive: DriveFn,
    state: *mut c_void,
}

// SAFETY: as for `Instance`.
unsafe impl Send for DirectCall {}
// SAFETY: the caller of `drive` excludes other calls.
unsafe impl Sync for DirectCall {}

impl DirectCall {
    /// Only clears the controls. With it, the fast path needs no test for whether a car has a stock driver.
    pub const IDLE: DirectCall = {
        unsafe extern "C" fn idle(
            _: *mut c_void,
            _: *const abi::Situation,
            out: *mut Controls,
        ) -> i32 {
            // SAFETY: `drive` passes a reference.
            unsafe { out.write(Controls::NONE) };
            abi::OK
        }
        DirectCall { drive: idle, state: std::ptr::null_mut() }
    };

    /// Returns the driver's status.
    ///
    /// # Safety
    /// The instance must not have been destroyed, nor be in another call.
    #[inline]
    pub unsafe fn drive(self, cockpit: &Cockpit, controls: &mut Controls) -> i32 {
        // SAFETY: the caller vouches for the state, and a cockpit starts with its situation.
        unsafe { (self.drive)(self.state, std::ptr::from_ref(cockpit).cast(), controls) }
    }
}
