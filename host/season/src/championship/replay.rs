//! The replay of a recorded race and its pages, and whether they are whole.
//!
//! A page ends with a digest of itself, its replay, the race's hash, what it shows and this release's
//! version. While that digest is right, both files are known to be good without playing the race.

use super::calendar::{Calendar, Fixture, hexadecimal};
use super::folder::{DRAFT_PREFIX, Folder, read_if_there};
use race_formats::file::TempFolder;
use race_formats::{FileError, file};
use race_replay::{Player, Recorder};
use race_sim::{Notes, Outcome};
use sha2::{Digest, Sha256};
use std::fs;
use std::path::{Path, PathBuf};

/// The length of a page's last line.
const LAST_LINE_BYTES: usize = "<!--  -->\n".len() + 32;

pub(super) struct Replay<'a> {
    folder: &'a Folder,
    path: PathBuf,
    /// The hash that the race has in its record.
    hash: &'a str,
}

/// A page that plays a replay.
pub(super) struct Page<'a> {
    pub path: PathBuf,
    pub shows: Shows<'a>,
    /// The address and the text of its link back.
    pub back: (String, String),
}

/// Whose logs, drawing and details of a retirement a page shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shows<'a> {
    /// All that was recorded, as in a season of format 1.
    Everything,
    /// Only the details. The replay lies beside such a page, so it must hold no more than that.
    Details,
    /// Nobody's, as on a contest's site.
    Nothing,
    /// Those of one entry.
    Own(&'a str),
}

impl Folder {
    pub(super) fn replay<'a>(&'a self, fixture: &Fixture, result: &'a Outcome) -> Replay<'a> {
        let path = self.path().join(format!("replays/{}.race", fixture.key));
        Replay { folder: self, path, hash: &result.hash }
    }

    /// The page that a season keeps beside a replay. A round keeps none.
    pub(super) fn page_beside(&self, calendar: &Calendar, fixture: &Fixture) -> Option<Page<'_>> {
        (!calendar.is_round()).then(|| Page {
            path: self.path().join(calendar.replay_page(fixture)),
            shows: if calendar.settings.format >= 2 { Shows::Details } else { Shows::Everything },
            back: (format!("../{}", calendar.address_of(fixture)), "Results".into()),
        })
    }

    /// A place for unfinished files, from which they can be renamed into the folder.
    pub(super) fn drafts(&self) -> Result<TempFolder, FileError> {
        let replays = self.path().join("replays");
        TempFolder::new(tempfile::Builder::new().prefix(DRAFT_PREFIX), &replays)
            .map_err(file::cannot_be("written in", &replays))
    }
}

impl Replay<'_> {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is there, and plays to the end of the race in the record. A `page` of it may show
    /// that more quickly.
    pub fn is_whole(&self, page: Option<&Page>) -> Result<bool, FileError> {
        let Some(replay) = read_if_there(&self.path)? else { return Ok(false) };
        if page.map_or(Ok(false), |page| self.page_is_current(&replay, page))? {
            return Ok(true);
        }
        self.plays_whole(|player| player.outcome().map(drop))
    }

    /// Whether it is the whole race of the record, when `play` takes it to its end.
    fn plays_whole(
        &self,
        play: impl FnOnce(&mut Player) -> Result<(), FileError>,
    ) -> Result<bool, FileError> {
        let played = Player::open(&self.path).and_then(|mut player| {
            play(&mut player)?;
            Ok(player.warning().is_none() && player.race().outcome().hash == self.hash)
        });
        match played {
            // The player tells a failure of the disk from damage only in its words.
            Err(error) if error.path != self.path || error.cause.starts_with("cannot be read") => {
                Err(error)
            }
            played => Ok(played.unwrap_or(false)),
        }
    }

    /// Puts a finished draft in its place, and makes the page beside it if there is to be one.
    pub fn save(&self, draft: &Path, page: Option<&Page>) -> Result<(), FileError> {
        fs::rename(draft, &self.path).map_err(file::cannot_be("written", &self.path))?;
        page.map_or(Ok(()), |page| self.update_page(page).map(drop))
    }

    /// Makes a page anew unless it is current. False if there is no whole replay to make it from.
    pub fn update_page(&self, page: &Page) -> Result<bool, FileError> {
        let Some(mut replay) = read_if_there(&self.path)? else { return Ok(false) };
        if self.page_is_current(&replay, page)? {
            return Ok(true);
        }
        let drafts = self.folder.drafts()?;
        let [shown, draft] = ["shown.race", "page.html"].map(|name| drafts.path().join(name));
        if !self.plays_whole(|player| copy(player, &shown, page.shows))? {
            return Ok(false);
        }
        let read = |path: &Path| fs::read(path).map_err(file::cannot_be("read", path));
        if page.shows == Shows::Details && read(&shown)? != replay {
            replay = read(&shown)?;
            file::write(&self.path, &replay)?;
        }
        let (address, text) = &page.back;
        race_viewer::write_page_with_link(&mut Player::open(&shown)?, &draft, address, text)?;
        let mut html = read(&draft)?;
        html.extend(self.last_line(&replay, page, &html).bytes());
        file::write(&page.path, html).map(|()| true)
    }

    fn page_is_current(&self, replay: &[u8], page: &Page) -> Result<bool, FileError> {
        let html = read_if_there(&page.path)?.unwrap_or_default();
        let (body, last_line) = html.split_at(html.len().saturating_sub(LAST_LINE_BYTES));
        Ok(last_line == self.last_line(replay, page, body).as_bytes())
    }

    fn last_line(&self, replay: &[u8], page: &Page, body: &[u8]) -> String {
        let kind = format!("{} {:?} {:?}", env!("CARGO_PKG_VERSION"), page.shows, page.back);
        let parts = [kind.as_bytes(), self.hash.as_bytes(), replay, body];
        let digest = parts.iter().fold(Sha256::new(), Sha256::chain_update);
        format!("<!-- {} -->\n", hexadecimal(digest))
    }
}

/// Records a replay again, with only what is to be shown.
fn copy(player: &mut Player, to: &Path, shows: Shows) -> Result<(), FileError> {
    let spec = player.race().spec();
    let mut recorder = Recorder::create(to, spec)?;
    let is_shown = |name: &str| shows == Shows::Everything || shows == Shows::Own(name);
    let shown: Vec<bool> = spec.entrants.iter().map(|entrant| is_shown(&entrant.name)).collect();
    for car in (0..shown.len()).filter(|&car| !shown[car] && shows != Shows::Details) {
        recorder.omit_detail(car);
    }
    let filtered = |notes: &Notes| Notes {
        logs: notes.logs.iter().filter(|line| shown[line.car]).cloned().collect(),
        drawings: notes.drawings.iter().filter(|shape| shown[shape.car]).cloned().collect(),
    };
    while player.advance()? {
        recorder.tick(player.race(), &filtered(player.notes()));
    }
    recorder.finish(player.race(), &filtered(player.notes())).map(drop)
}
