//! The reader of replays.
//!
//! Random damage is nearly always caught by a CRC or by the decompressor, and so tests little. An
//! input is therefore the unpacked parts of a replay, which are packed here with correct checksums.
//! An input that starts like a replay is used as it is.

use crate::{Reader, Scratch, accepted, sample};
use miniz_oxide::{deflate, inflate};
use race_replay::{Player, telemetry};
use race_sim::Race;
use race_viewer::write_page;
use std::path::Path;
use std::sync::LazyLock;

const FIRST_LINE: &[u8] = b"race replay, format 1, physics 1\n";
/// Stands between the parts of an input.
const DIVIDER: &[u8] = b"\xfepart\xfe";
/// A block's kind, count of ticks and checksum, bytes.
const HEAD: usize = 10;

/// The first few blocks of each frozen replay.
static SAMPLES: LazyLock<[Vec<Vec<u8>>; 2]> = LazyLock::new(|| {
    ["point-mass", "engine"]
        .map(|name| unpack(&sample(&format!("host/tests/frozen/v1/{name}.race"))))
});

pub const TICKS: Reader = Reader {
    name: "replay",
    samples: || vec![SAMPLES[0][1..].join(DIVIDER), pack(&SAMPLES[1])],
    feed: |bytes, scratch| match bytes.starts_with(b"race") {
        true => feed(bytes, scratch),
        false => feed(&pack(&[&SAMPLES[0][..1], &divide(bytes)].concat()), scratch),
    },
};

pub const SETUP: Reader = Reader {
    name: "replay-setup",
    samples: || SAMPLES.iter().map(|parts| parts[0].clone()).collect(),
    feed: |json, scratch| {
        let race = serde_json::from_slice(json).ok().and_then(|spec| Race::new(spec).ok());
        let cars = race.as_ref().map_or(1, |race| race.spec().entrants.len());
        let checksum = race.map_or(0, |race| race.checksum()).to_le_bytes();
        // Every reply is all zeros, and so needs no more than its mask.
        let ticks = [&b"T\x08"[..], &checksum, &vec![0; 8 * cars]].concat();
        feed(&pack(&[json.to_vec(), ticks, Vec::new()]), scratch)
    },
};

static EPISODE_PARTS: LazyLock<Vec<Vec<u8>>> =
    LazyLock::new(|| unpack(&sample("host/tests/frozen/v2/episode.race")));

/// The set-up of format 2, which says where each car starts.
pub const EPISODE: Reader = Reader {
    name: "episode-setup",
    samples: || vec![EPISODE_PARTS[0].clone()],
    feed: |json, scratch| {
        let mut bytes = pack(&[&[json.to_vec()], &EPISODE_PARTS[1..]].concat());
        bytes["race replay, format ".len()] = b'2';
        feed(&bytes, scratch)
    },
};

/// A replay that plays can be exported in both ways.
fn feed(bytes: &[u8], scratch: &Scratch) -> bool {
    let (path, output) = (scratch.file("a.race", bytes), scratch.0.path().join("output"));
    let nowhere = if cfg!(unix) { Path::new("/dev/null") } else { &output };
    let exported = |export: fn(&mut Player, &Path) -> _| {
        Player::open(&path).and_then(|mut player| export(&mut player, nowhere))
    };
    let plays = accepted(exported(write_csv)).is_some();
    // A page takes a hundred times as long.
    plays && exported(write_page).map(|()| true).expect("what plays can be shown")
}

fn write_csv(player: &mut Player, path: &Path) -> Result<(), race_formats::FileError> {
    telemetry::write_csv(player, path, &["speed limit".into()]).map(drop)
}

fn divide(mut bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut parts = Vec::new();
    while let Some(end) = bytes.windows(DIVIDER.len()).position(|window| window == DIVIDER) {
        parts.push(bytes[..end].to_vec());
        bytes = &bytes[end + DIVIDER.len()..];
    }
    parts.push(bytes.to_vec());
    parts
}

/// The set-up of a valid replay, then for each of two blocks its head with its replies, and its annotations.
fn unpack(replay: &[u8]) -> Vec<Vec<u8>> {
    let length = |bytes: &[u8]| u32::from_le_bytes([0, 1, 2, 3].map(|at| bytes[at])) as usize;
    let inflated = |bytes: &[u8]| inflate::decompress_to_vec(bytes).unwrap_or_default();
    let mut rest = &replay[FIRST_LINE.len()..];
    let mut next_block = || {
        let block;
        (block, rest) = rest[12..].split_at(length(rest));
        block
    };
    let mut parts = vec![inflated(&next_block()[1..])];
    for _ in 0..2 {
        let (head, body) = next_block().split_at(HEAD);
        let (annotations, replies) = body[4..].split_at(length(body));
        parts.extend([[head, replies].concat(), inflated(annotations)]);
    }
    parts
}

/// Undoes [`unpack`].
fn pack(parts: &[Vec<u8>]) -> Vec<u8> {
    let deflated = |bytes: &[u8]| deflate::compress_to_vec(bytes, 0);
    let setup = [&b"S"[..], &deflated(&parts[0])].concat();
    let ticks = parts[1..].as_chunks().0.iter().map(|[block, annotations]| {
        let ((head, replies), annotations) =
            (block.split_at(HEAD.min(block.len())), deflated(annotations));
        [head, &(annotations.len() as u32).to_le_bytes(), &annotations, replies].concat()
    });
    let mut replay = FIRST_LINE.to_vec();
    for block in [setup].into_iter().chain(ticks) {
        let length = block.len() as u32;
        replay.extend(
            [length, !length, crc32fast::hash(&block)].into_iter().flat_map(u32::to_le_bytes),
        );
        replay.extend(block);
    }
    replay
}
