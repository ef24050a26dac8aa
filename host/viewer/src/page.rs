//! The viewer as one HTML page, with its modules inside it and, for an export, the race too.

use crate::encoding::{EncodedRace, FrameEncoder};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use race_formats::file::Kind;
use race_formats::{FileError, text};
use race_replay::Player;
use std::io::{self, Write};
use std::path::Path;

const TEMPLATE: &str = include_str!("../web/index.html");
const STYLE: &str = include_str!("../web/style.css");
/// The name and text of each file `web/*.js`.
const MODULES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/modules.rs"));

/// A page that [`write_page`] wrote, which is known by the nonce of its security policy.
pub const PAGE: Kind = Kind {
    name: "a replay's page",
    matches: |start| text::decode(&start[..start.len().min(2048)]).contains("'nonce-viewer'"),
};

/// The page without a race, which asks the server that it came from for one.
pub(crate) fn viewer() -> String {
    // A module in a `data:` address has no folder, so the others are found through an import map.
    let imports = MODULES.iter().map(|(name, text)| {
        let text = text.replace(" from \"./", " from \"web/") + "//# sourceURL=web/" + name;
        let address = format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(text));
        (format!("web/{name}"), address.into())
    });
    let map = serde_json::json!({ "imports": imports.collect::<serde_json::Map<_, _>>() });
    TEMPLATE.replacen("/* style.css */", STYLE, 1).replacen(
        "{ \"imports\": {} }",
        &map.to_string(),
        1,
    )
}

/// Plays a replay to its end and writes it as one page that needs no other file and no network,
/// whole or not at all.
///
/// ```no_run
/// let mut player = race_replay::Player::open("final.race".as_ref())?;
/// race_viewer::write_page(&mut player, "final.html".as_ref())?;
/// # Ok::<(), race_formats::FileError>(())
/// ```
pub fn write_page(player: &mut Player, path: &Path) -> Result<(), FileError> {
    write_with_link(player, path, &[])
}

/// As [`write_page`], with a link that leads back to the site that the page belongs to. `href` is
/// relative to the page, and `label` may be any text.
pub fn write_page_with_link(
    player: &mut Player,
    path: &Path,
    href: &str,
    label: &str,
) -> Result<(), FileError> {
    let link = serde_json::json!({ "href": href, "label": text::printable(label) });
    write_with_link(player, path, link.to_string().as_bytes())
}

/// `link` is the `Link` of `web/types.js`, or empty.
fn write_with_link(player: &mut Player, path: &Path, link: &[u8]) -> Result<(), FileError> {
    player.export(path, |player, out| {
        let mut encoded_race = encode_replay(player)?;
        out.write_all(viewer().as_bytes())?;
        embed(out, "link", link)?;
        embed(out, "news", &serde_json::to_vec(&encoded_race.news(None))?)?;
        encoded_race
            .part_names()
            .iter()
            .try_for_each(|name| embed(out, name, &encoded_race.part(name, 0)?))
    })
}

fn encode_replay(player: &mut Player) -> io::Result<EncodedRace> {
    let (mut encoder, mut encoded_race) =
        (FrameEncoder::new(player.race()), EncodedRace::new(player.race()));
    while !encoded_race.is_complete() {
        let more = player.advance().map_err(io::Error::other)?;
        encoded_race.add(encoder.encode(player.race(), player.notes()))?;
        if !more {
            let warning = player.warning().map(|warning| format!("The replay {}.", warning.cause));
            encoded_race.end(player.race(), warning);
        }
    }
    Ok(encoded_race)
}

/// Writes a part compressed and in base 64, so that a user's text never appears in the markup.
fn embed(out: &mut dyn Write, name: &str, bytes: &[u8]) -> io::Result<()> {
    if bytes.is_empty() {
        return Ok(());
    }
    let text = BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, 2));
    writeln!(out, "<script type=\"text/plain\" id=\"part-{name}\">{text}</script>")
}
