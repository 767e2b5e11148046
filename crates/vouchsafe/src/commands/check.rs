#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments) -> anyhow::Result<crate::exit::Exit> {
    anyhow::bail!("this command is not built yet")
}
