//! `race --completions` and `race --man`: the command line, described for shells and for `man`.

use crate::output;
use anyhow::Result;
use clap::Command;
use clap_complete::Shell;
use race_formats::file;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[group(id = "manual")]
pub struct Args {
    /// Print the completions for a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    completions: Option<Shell>,
    /// Write the man pages into a folder
    #[arg(long, value_name = "FOLDER", exclusive = true)]
    man: Option<PathBuf>,
}

impl Args {
    pub fn is_wanted(&self) -> bool {
        self.completions.is_some() || self.man.is_some()
    }

    pub fn run(self, mut program: Command) -> Result<()> {
        if let Some(shell) = self.completions {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut program, "race", &mut script);
            return output::line(String::from_utf8_lossy(&script).trim_end());
        }
        let mut program = program.disable_help_subcommand(true);
        program.build();
        self.man.map_or(Ok(()), |folder| write_pages(&program, &folder))
    }
}

/// Writes a page for a command, and for each below it.
fn write_pages(command: &Command, folder: &Path) -> Result<()> {
    let page = clap_mangen::Man::new(command.clone());
    file::make_folder(folder)?;
    file::write_with(&folder.join(page.get_filename()), |out| {
        let mut text = Vec::new();
        page.render(&mut text)?;
        out.write_all(with_usage(&String::from_utf8_lossy(&text), command).as_bytes())
    })?;
    command.get_subcommands().try_for_each(|command| write_pages(command, folder))
}

/// A page with the usage of `--help` as its synopsis, in place of a list of every flag.
fn with_usage(page: &str, command: &Command) -> String {
    let usage = command.clone().render_usage().to_string().replace("Usage:", "");
    let forms: Vec<_> = usage.lines().map(str::trim).collect();
    let section = |text: &str| match text.starts_with("SYNOPSIS") {
        true => format!("SYNOPSIS\n{}\n", forms.join("\n.br\n")),
        false => text.into(),
    };
    page.split(".SH ").map(section).collect::<Vec<_>>().join(".SH ")
}
