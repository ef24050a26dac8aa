//! The replay of a recorded race and its page, and whether they are whole.
//!
//! A page ends with a digest of itself, its replay, the race's hash and this release's version. While
//! that digest is right, both files are known to be good without playing the race.

use super::calendar::{Fixture, hexadecimal};
use super::folder::{DRAFT_PREFIX, Folder, read_if_there};
use race_formats::file::TempFolder;
use race_formats::{FileError, file};
use race_replay::Player;
use race_sim::Outcome;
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

impl Folder {
    pub(super) fn replay<'a>(&'a self, fixture: &Fixture, result: &'a Outcome) -> Replay<'a> {
        Replay { folder: self, path: self.replay_path(fixture), hash: &result.hash }
    }

    fn replay_path(&self, fixture: &Fixture) -> PathBuf {
        self.path().join(format!("replays/{}.race", fixture.key))
    }

    pub(super) fn has_replay(&self, fixture: &Fixture) -> Result<bool, FileError> {
        Ok(file::kind_of(&self.replay_path(fixture))?.is_some())
    }

    /// A place for unfinished replays, from which they can be renamed into the folder.
    pub(super) fn drafts(&self) -> Result<TempFolder, FileError> {
        let replays = self.path().join("replays");
        TempFolder::new(tempfile::Builder::new().prefix(DRAFT_PREFIX), &replays)
            .map_err(file::cannot_be("written in", &replays))
    }
}

impl Replay<'_> {
    /// Whether it is there, and plays to the end of the race in the record.
    pub fn is_whole(&self) -> Result<bool, FileError> {
        let Some(replay) = read_if_there(&self.path)? else { return Ok(false) };
        if self.page_is_current(&replay)? {
            return Ok(true);
        }
        let played = Player::open(&self.path)
            .and_then(|mut player| player.outcome().map(|_| self.was_played_whole(&player)));
        match played {
            // The player tells a failure of the disk from damage only in its words.
            Err(error) if error.cause.starts_with("cannot be read") => Err(error),
            played => Ok(played.unwrap_or(false)),
        }
    }

    /// Puts a finished draft in its place, and makes its page.
    pub fn save(&self, draft: &Path) -> Result<(), FileError> {
        fs::rename(draft, &self.path).map_err(file::cannot_be("written", &self.path))?;
        self.update_page()
    }

    /// Makes the page anew, unless it is current or there is no replay.
    pub fn update_page(&self) -> Result<(), FileError> {
        let Some(replay) = read_if_there(&self.path)? else { return Ok(()) };
        if self.page_is_current(&replay)? {
            return Ok(());
        }
        let (drafts, mut player) = (self.folder.drafts()?, Player::open(&self.path)?);
        let draft = drafts.path().join("page.html");
        race_viewer::write_page(&mut player, &draft)?;
        if !self.was_played_whole(&player) {
            return Err(FileError::new(&self.path, "is not whole; run the season again"));
        }
        let mut page = fs::read(&draft).map_err(file::cannot_be("read", &draft))?;
        page.extend(self.last_line(&replay, &page).bytes());
        file::write(&self.path.with_extension("html"), page)
    }

    fn was_played_whole(&self, player: &Player) -> bool {
        player.warning().is_none() && player.race().outcome().hash == self.hash
    }

    fn page_is_current(&self, replay: &[u8]) -> Result<bool, FileError> {
        let page = read_if_there(&self.path.with_extension("html"))?.unwrap_or_default();
        let (body, last_line) = page.split_at(page.len().saturating_sub(LAST_LINE_BYTES));
        Ok(last_line == self.last_line(replay, body).as_bytes())
    }

    fn last_line(&self, replay: &[u8], body: &[u8]) -> String {
        let parts = [env!("CARGO_PKG_VERSION").as_bytes(), self.hash.as_bytes(), replay, body];
        let digest = parts.iter().fold(Sha256::new(), Sha256::chain_update);
        format!("<!-- {} -->\n", hexadecimal(digest))
    }
}
