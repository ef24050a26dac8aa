//! `--force`, which every command takes that writes a file.

use race_formats::file::{self, Inputs, Kind, Output, Refusal};
use race_formats::text;
use std::path::PathBuf;

/// Any picture in SVG.
pub const PICTURE: Kind = Kind {
    name: "an SVG picture",
    matches: |start| {
        let text = text::decode(start);
        let mut tags = text.trim_start().split('<');
        tags.next() == Some("")
            && tags.find(|tag| !tag.starts_with(['?', '!'])).is_some_and(|it| it.starts_with("svg"))
    },
};

#[derive(clap::Args)]
pub struct Overwrite {
    /// Write over a file of another kind; never over an input
    #[arg(long)]
    pub force: bool,
}

impl Overwrite {
    /// Refuses what must not be written. Call it when the inputs have been read, before any work.
    pub fn check<'a>(
        &self,
        outputs: impl IntoIterator<Item = Output<'a>>,
        inputs: &Inputs,
    ) -> Result<(), Refusal> {
        file::check_outputs(outputs, inputs, self.force)
    }
}

/// The output for a picture, if one is wanted.
pub fn picture(path: &Option<PathBuf>) -> Option<Output<'_>> {
    path.as_deref().map(|path| Output::whole(path, PICTURE))
}
