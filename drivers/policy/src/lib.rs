//! `policy` races a network that `race_sim.export_driver` wrote. Nobody names this driver: the host
//! loads it for each `.policy` file, and hands it that file.

use race_api::{Car, Controls, Driver, Edges, Info, Refusal, Setup, Track, View, abi};
use race_kit::craft::Basics;
use race_kit::policy::{Actions, Policy, RangeFinders, Scene, Sensors, Workspace};

struct PolicyDriver {
    policy: Policy,
    sensors: Sensors,
    actions: Actions,
    car: Car,
    track: Track,
    edges: Option<Edges>,
    index: usize,
    observation: Vec<f32>,
    workspace: Workspace,
    /// The action that is being held.
    action: Vec<f64>,
    rescue: Option<Basics>,
}

impl Driver for PolicyDriver {
    // The host narrows the flags to those that a file needs.
    const INFO: Info = Info::new("policy", "A learnt policy").flags(
        abi::DRIVES_POINT_MASS
            | abi::DRIVES_ENGINE_CAR
            | abi::SHARES_LIBRARY
            | abi::DRIVES_ON_SIGHT
            | abi::WATCHES_FIELD,
    );

    fn new(setup: &Setup) -> Result<PolicyDriver, Refusal> {
        let file = setup.host().data(Policy::SUFFIX).ok_or("it was given no policy")?;
        let (policy, track) = (Policy::from_bytes(file)?, setup.track());
        let interface = policy.interface();
        let (sensors, actions) = (Sensors::new(interface), Actions::new(interface));
        let needs_edges = interface.range_finders != RangeFinders::None && setup.visibility == 0.0;
        Ok(PolicyDriver {
            car: setup.car(),
            edges: needs_edges.then(|| Edges::new(&track.segments, Edges::SAG)),
            index: setup.car_index as usize,
            observation: vec![0.0; sensors.width()],
            workspace: Workspace::default(),
            action: vec![0.0; actions.width()],
            rescue: policy.rescue.then(|| Basics::of(setup)),
            policy,
            sensors,
            actions,
            track,
        })
    }

    fn drive(&mut self, view: &View) -> Controls {
        if view.tick.is_multiple_of(self.policy.interface().repeat.into()) {
            self.decide(view);
        }
        let mut controls = self.actions.controls(&self.action, &self.car, view);
        if let Some(Basics { recovery, handling, pits, .. }) = &mut self.rescue {
            let Controls { side_vision, range_finders, .. } = controls;
            if let Some(rescuing) = recovery.controls(view, handling) {
                controls = Controls { side_vision, range_finders, ..rescuing };
            }
            if !self.policy.interface().pit_stops {
                pits.serve(view, &mut controls);
            }
            // It starts with a full tank, as it did in training.
            if view.tick == 0 {
                controls.fuel = 0.0;
            }
        }
        controls
    }
}

impl PolicyDriver {
    fn decide(&mut self, view: &View) {
        let edges = self.edges.as_ref();
        let scene = Scene { car: &self.car, track: &self.track, edges, index: self.index };
        self.sensors.observe(&scene, view, &mut self.observation);
        let outputs = self.policy.network().run(&self.observation, &mut self.workspace);
        self.action.iter_mut().zip(outputs).for_each(|(value, &output)| *value = output.into());
    }
}

race_api::export_driver!(PolicyDriver);
