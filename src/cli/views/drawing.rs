//! The step that adds charts and the page to a result folder, and its option.

use clap::ValueEnum;

use crate::Result;
use crate::cli::terminal;
use crate::report::{self, ChartFormat};
use crate::store::{Folder, Stored};

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Format {
    Png,
    Svg,
}

#[derive(Debug, clap::Args)]
pub struct Drawing {
    /// The format of the chart files
    #[arg(long, value_enum, value_name = "FORMAT", default_value = "png")]
    chart_format: Format,
}

impl Drawing {
    /// Draws from the folder's tables, and returns the names of the files.
    pub fn add_to(&self, folder: &mut Folder) -> Result<Vec<String>> {
        let format = match self.chart_format {
            Format::Png => ChartFormat::Png,
            Format::Svg => ChartFormat::Svg,
        };
        let report = report::draw(&Stored::open(folder.path())?, format)?;
        folder.add(&report.files)?;
        report.warnings.iter().for_each(|warning| terminal::warn(warning));
        Ok(report.files.into_iter().map(|(name, _)| name).collect())
    }
}
