//! The option that says how charts are drawn.

use std::path::Path;

use clap::ValueEnum;

use crate::store::Folder;
use crate::{ChartFormat, Report, Result, report};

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
    /// Adds the charts and the page to a result folder.
    pub fn draw(&self, folder: &Path) -> Result<Report> {
        report::add_to(&mut Folder::reopen(folder)?, self.format())
    }

    pub fn format(&self) -> ChartFormat {
        match self.chart_format {
            Format::Png => ChartFormat::Png,
            Format::Svg => ChartFormat::Svg,
        }
    }
}
