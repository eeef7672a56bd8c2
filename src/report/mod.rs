//! Charts and the HTML page, drawn from stored tables alone.
//!
//! `charts` turns tables into the plain data of `plot`, which lays them out on a `canvas`.
//! The same tables always give the same bytes, but for a PNG that needs an installed font.

mod canvas;
mod charts;
mod page;
mod plot;

use std::collections::BTreeSet;

use plot::Chart;

use crate::Result;
use crate::error::{as_method, option, spelled};
use crate::store::{Folder, Results, Stored};
use crate::table::Command;
use crate::words::listing;

pub const PAGE: &str = "report.html";

/// A kind of file for charts. The page always holds them as SVG.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChartFormat {
    #[default]
    Png,
    Svg,
}

impl ChartFormat {
    fn file_name(self, chart: &str) -> String {
        format!("{chart}.{}", ["png", "svg"][self as usize])
    }
}

/// The charts of a study, and its page `report.html`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Each file's name and content. The page is last.
    pub files: Vec<(String, Vec<u8>)>,
    /// What the charts cannot show, and which earlier files were moved out of their way.
    pub warnings: Vec<String>,
}

impl Report {
    fn for_the_library(mut self) -> Self {
        self.warnings.iter_mut().for_each(|warning| *warning = spelled(warning, as_method));
        self
    }
}

impl Results {
    /// Draws the charts and the page in memory.
    pub fn draw(&self, format: ChartFormat) -> Result<Report> {
        draw(&Stored::in_memory(self), format).map(Report::for_the_library)
    }
}

impl Stored {
    /// Draws the charts and the page from the folder's tables, and adds them to it. An unfinished
    /// study shows its points so far.
    pub fn draw(&self, format: ChartFormat) -> Result<Report> {
        add_to(&mut Folder::reopen(&self.folder)?, format).map(Report::for_the_library)
    }
}

/// Draws from a folder that is in hand. The options in its warnings are still to be spelled.
pub fn add_to(folder: &mut Folder, format: ChartFormat) -> Result<Report> {
    let mut report = draw(&folder.stored(), format)?;
    folder.add(&report.files)?;
    report.warnings.extend_from_slice(folder.warnings());
    Ok(report)
}

/// Every file that [`draw`] might give for a command.
pub fn file_names(command: &Command) -> Vec<String> {
    let in_both =
        |chart: &&str| [ChartFormat::Png, ChartFormat::Svg].map(|format| format.file_name(chart));
    charts::names(command).iter().flat_map(in_both).chain([PAGE.to_owned()]).collect()
}

/// Draws each chart whose table is stored, and the page.
fn draw(stored: &Stored, format: ChartFormat) -> Result<Report> {
    let (charts, source) = charts::of(stored)?;
    let (mut files, mut figures, mut illegible) = (Vec::new(), Vec::new(), BTreeSet::new());
    // One at a time, since a PNG's canvas is the largest thing that a run holds.
    for chart in &charts {
        let [wide, narrow] =
            [Chart::WIDE, Chart::NARROW].map(|width| chart.lay_out(&source, width));
        let (name, svg) = (format.file_name(chart.name), wide.to_svg(&chart.title));
        debug_assert!(file_names(&stored.manifest().study.command).contains(&name));
        let bytes = match format {
            ChartFormat::Png => {
                let png = wide.to_png();
                illegible.extend(png.illegible);
                png.bytes
            }
            ChartFormat::Svg => svg.clone().into_bytes(),
        };
        figures.push(page::ChartSvgs { wide: svg, narrow: narrow.to_svg(&chart.title) });
        files.push((name, bytes));
    }
    files.push((PAGE.to_owned(), page::write(stored, &source, &figures)?.into_bytes()));
    let warning = (!illegible.is_empty()).then(|| {
        format!(
            "PNG charts cannot show {}, as no installed font has them or their script runs \
             from right to left or joins its letters; see {PAGE}, or use {} svg",
            listing(illegible.iter().map(|character| format!("`{character}`")), 6),
            option("chart_format")
        )
    });
    Ok(Report { files, warnings: warning.into_iter().collect() })
}
