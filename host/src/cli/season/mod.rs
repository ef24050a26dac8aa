//! `race season`, `race compare` and `race tune`.

#[derive(clap::Args)]
pub struct SeasonArgs {}

pub fn run(_: SeasonArgs) -> anyhow::Result<()> {
    anyhow::bail!("this command is not built yet")
}

#[derive(clap::Args)]
pub struct CompareArgs {}

pub fn compare(_: CompareArgs) -> anyhow::Result<()> {
    anyhow::bail!("this command is not built yet")
}

#[derive(clap::Args)]
pub struct TuneArgs {}

pub fn tune(_: TuneArgs) -> anyhow::Result<()> {
    anyhow::bail!("this command is not built yet")
}
