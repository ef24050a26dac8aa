//! `race --completions` and `race --man`: the command line, described for shells and for `man`.

use super::overwrite::Overwrite;
use crate::output;
use anyhow::Result;
use clap::Command;
use clap_complete::Shell;
use race_formats::file::{self, Inputs, Kind, Output};
use std::path::{Path, PathBuf};

const MAN_PAGE: Kind = Kind {
    name: "a man page",
    matches: |start| start.split(|&byte| byte == b'\n').any(|line| line.starts_with(b".TH ")),
};

#[derive(clap::Args)]
#[group(id = "manual")]
pub struct Args {
    /// Print the completions for a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    completions: Option<Shell>,
    /// Write the man pages into a folder
    #[arg(long, value_name = "FOLDER")]
    man: Option<PathBuf>,
}

impl Args {
    /// Lets `--man` be combined with `--force` and nothing else.
    pub fn keep_apart(program: Command) -> Command {
        let ids = program.get_arguments().map(|argument| argument.get_id().clone());
        let others: Vec<_> = ids.filter(|id| id != "man" && id != "force").collect();
        program.mut_arg("man", |man| man.conflicts_with_all(others))
    }

    pub fn is_wanted(&self) -> bool {
        self.completions.is_some() || self.man.is_some()
    }

    pub fn run(self, mut program: Command, overwrite: &Overwrite) -> Result<()> {
        if let Some(shell) = self.completions {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut program, "race", &mut script);
            return output::line(String::from_utf8_lossy(&script).trim_end());
        }
        let mut program = program.disable_help_subcommand(true);
        program.build();
        self.man.map_or(Ok(()), |folder| write_pages(&program, &folder, overwrite))
    }
}

/// Writes a page for the program, and for each of its commands.
fn write_pages(program: &Command, folder: &Path, overwrite: &Overwrite) -> Result<()> {
    let (mut waiting, mut pages) = (vec![program], Vec::new());
    while let Some(command) = waiting.pop() {
        let (page, mut text) = (clap_mangen::Man::new(command.clone()), Vec::new());
        page.render(&mut text)?;
        let text = with_usage(&String::from_utf8_lossy(&text), command);
        pages.push((folder.join(page.get_filename()), text));
        waiting.extend(command.get_subcommands());
    }
    let outputs = pages.iter().map(|(path, _)| Output::whole(path, MAN_PAGE));
    overwrite.check(outputs, &Inputs::default())?;
    file::make_folder(folder)?;
    Ok(pages.iter().try_for_each(|(path, text)| file::write(path, text))?)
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
