//! The option that says how charts are drawn.

use clap::ValueEnum;

use crate::ChartFormat;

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
    pub fn format(&self) -> ChartFormat {
        match self.chart_format {
            Format::Png => ChartFormat::Png,
            Format::Svg => ChartFormat::Svg,
        }
    }
}
