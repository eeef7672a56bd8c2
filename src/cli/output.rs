//! The options that say where and how results are written.

use std::path::PathBuf;

use clap::ValueEnum;

use super::drawing::Drawing;
use super::terminal::as_flag;
use crate::store::{Destination, Manifest, TableFormat};
use crate::table::Shard;

const LONGEST_NAME: usize = 40;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Format {
    Csv,
    Parquet,
}

#[derive(Debug, clap::Args)]
pub struct Output {
    /// The result folder [default: one under reports/, named for the scenario and the command]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace any other results in that folder, once the new ones are whole
    #[arg(long)]
    force: bool,
    /// Write tables in one format only [default: both]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Mark every CSV file as UTF-8 [default: those with text beyond ASCII]
    #[arg(long)]
    excel: bool,
    /// Write tables only: no charts and no report.html
    #[arg(long)]
    pub no_charts: bool,
    #[command(flatten)]
    pub drawing: Drawing,
    /// Print one JSON document instead of the summary
    #[arg(long)]
    pub json: bool,
    /// Print every table and note, and not only the main ones
    #[arg(long)]
    pub verbose: bool,
}

impl Output {
    pub fn destination(&self, manifest: &Manifest) -> Destination {
        let mut out = Destination::new(self.folder(manifest)).excel(self.excel).force(self.force);
        out.spell = as_flag;
        match self.format {
            None => out,
            Some(Format::Csv) => out.format(TableFormat::Csv),
            Some(Format::Parquet) => out.format(TableFormat::Parquet),
        }
    }

    pub fn folder(&self, manifest: &Manifest) -> PathBuf {
        self.out.clone().unwrap_or_else(|| {
            let Manifest { study, study_hash, findings, .. } = manifest;
            let share = match study.shard() {
                Some(Shard { index, count }) => format!("-shard-{index}-of-{count}"),
                None => String::new(),
            };
            let name = format!(
                "{}-{}-{}{share}",
                slug(&findings.title),
                study.command.name(),
                &study_hash[..8]
            );
            PathBuf::from("reports").join(name)
        })
    }
}

/// Letters, digits and single hyphens: safe as one part of a path anywhere.
fn slug(name: &str) -> String {
    let words: Vec<_> = name
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let slug: String = words.join("-").to_lowercase().chars().take(LONGEST_NAME).collect();
    if slug.is_empty() { "scenario".to_owned() } else { slug.trim_end_matches('-').to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_out_of_the_reports_folder() {
        let slugs = ["Rooftop ambush", "../../etc/x", "C:\\Дуэль", "..", "\u{1b}[31m"].map(slug);
        assert_eq!(slugs, ["rooftop-ambush", "etc-x", "c-дуэль", "scenario", "31m"]);
        assert_eq!(slug(&"x".repeat(500)).len(), LONGEST_NAME);
    }
}
