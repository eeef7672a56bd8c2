//! `report`.

use std::path::PathBuf;

use crate::cli::drawing::Drawing;
use crate::cli::terminal;
use crate::store::Stored;
use crate::words::counted;
use crate::{Error, Result};

/// Draw the charts and report.html again from stored results
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight run configs/duel.toml --no-charts --out reports/duel
  fairfight report reports/duel
  fairfight report reports/duel --chart-format svg")]
pub struct ReportCommand {
    /// A result folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    drawing: Drawing,
}

impl ReportCommand {
    pub fn execute(self) -> Result<()> {
        let (stored, path) = (Stored::open(&self.folder)?, self.folder.display());
        let manifest = stored.manifest();
        let missing = manifest.tables.iter().map(|table| table.name.as_str());
        let missing: Vec<_> = missing.filter(|table| !stored.has(table)).collect();
        if manifest.tables.is_empty() && manifest.study.shard().is_some() {
            return Err(Error::input(format!(
                "{path} is a shard without tables of its own; `fairfight merge` joins the shards and draws them"
            )));
        }
        if missing.len() == manifest.tables.len() {
            return Err(Error::input(format!(
                "{path} holds no tables to draw; run `{}` again",
                manifest.command_line
            )));
        }
        for table in missing {
            terminal::warn(&format!(
                "the {table} table is missing from {path}, so it is not shown"
            ));
        }
        for file in stored.changed_files() {
            terminal::warn(&format!(
                "{} was cut or edited after it was written, so it is not read",
                file.display()
            ));
        }
        if !manifest.complete {
            terminal::note(
                "these results are unfinished, so the charts show only the variants so far",
            );
        }
        let report = self.drawing.draw(&self.folder)?;
        report.warnings.iter().for_each(|warning| terminal::warn(warning));
        let charts = counted(report.files.len() - 1, "chart");
        terminal::headline(&format!("Drew {charts}, and a page to open in a browser."))?;
        for (name, _) in report.files {
            terminal::say(&self.folder.join(name).display().to_string())?;
        }
        Ok(())
    }
}
