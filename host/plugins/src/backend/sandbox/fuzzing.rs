//! The entry for the fuzzer, which plays a worker that a driver has taken over.

use super::protocol::Reply;
use crate::backend::{Answer, InstanceResult};
use crate::note_buffer::NoteBuffer;
use crate::{Fault, Info, Parameter, ParameterKind};
use race_sim::{Drawing, LogLine, Notes, Shape};

const INSTANCES: usize = 2;

/// Valid replies of each kind.
pub fn sample_replies() -> Vec<Vec<u8>> {
    let shape = Shape::Text { at: [1.0, 2.0], text: "apex".into() };
    let notes = Notes {
        logs: vec![LogLine { car: 1, tick: 3, text: "hello".into() }],
        drawings: vec![Drawing { car: 0, layer: "line".into(), colour: 1, lasting: true, shape }],
    };
    let kind = ParameterKind::Number { preset: 1.0, min: 0.0, max: 2.0 };
    let parameters = vec![Parameter { name: "grip".into(), help: "Of the tyres".into(), kind }];
    let info = Info { name: "mine".into(), flags: 1, parameters, ..Info::default() };
    let answers = [
        Answer::Described(info),
        Answer::Controls(vec![1, 2]),
        Answer::Destroyed(InstanceResult::default()),
    ];
    let reply = |answer| {
        Reply { answer, faults: vec![(1, Fault::crashed("oops"))], notes: notes.clone() }.encode()
    };
    answers.map(reply).into()
}

/// Takes a reply in as the host does, and gives the texts of it that may reach a terminal.
pub fn texts_of_reply(bytes: &[u8]) -> Option<Vec<String>> {
    let Reply { answer, faults, notes } = Reply::decode(bytes, INSTANCES)?;
    let note_buffer = NoteBuffer::default();
    note_buffer.copy(notes, 0);
    let Notes { logs, drawings } = note_buffer.take();
    let mut texts: Vec<_> = faults.into_iter().map(|(_, fault)| fault.detail).collect();
    texts.extend(logs.into_iter().map(|log| log.text));
    texts.extend(drawings.into_iter().map(|drawing| drawing.layer));
    if let Answer::Described(info) = answer {
        match info.checked() {
            Ok(Info { name, author, description, parameters, .. }) => {
                texts.extend([name, author, description]);
                texts.extend(parameters.into_iter().flat_map(|it| [it.name, it.help]));
            }
            Err(cause) => texts.push(cause),
        }
    }
    Some(texts)
}
