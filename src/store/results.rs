//! A study's answer in memory.

use polars::prelude::DataFrame;

use super::{Destination, Folder, Manifest, Stored};
use crate::Result;
use crate::error::as_method;
use crate::table::{Frame, TableSpec, Tables};
use crate::verdicts::Findings;

/// Each file's name in the result folder, with `/` after a subfolder, and its content.
pub type Files = Vec<(String, Vec<u8>)>;

/// What a study found.
pub struct Answer {
    pub tables: Vec<Frame>,
    pub findings: Findings,
    /// What is saved beside the tables.
    pub files: Files,
    /// The best so far of a study that was stopped. Its checkpoint is kept.
    pub is_unfinished: bool,
}

impl Answer {
    pub fn new(tables: Vec<Frame>, findings: Findings) -> Self {
        Self { tables, findings, files: Files::new(), is_unfinished: false }
    }
}

/// The answer of a study, in memory.
#[derive(Clone, Debug)]
pub struct Results {
    pub(crate) manifest: Manifest,
    /// In the order of the manifest's tables.
    pub(super) frames: Vec<DataFrame>,
    pub(crate) files: Files,
}

impl Results {
    pub(crate) fn new(asked: Manifest, answer: Answer) -> Self {
        let Answer { tables, findings, files, is_unfinished: stopped } = answer;
        let findings = findings.spelled(as_method);
        let (tables, frames) =
            tables.into_iter().map(|(name, frame)| (TableSpec::of(name, &frame), frame)).unzip();
        let manifest = Manifest { tables, findings, complete: true, stopped, ..asked };
        Self { manifest, frames, files }
    }

    /// The answer in a plain sentence. The wording may change between releases.
    pub fn verdict(&self) -> &str {
        &self.manifest.findings.verdict
    }

    /// Further sentences on what was found.
    pub fn notes(&self) -> &[String] {
        &self.manifest.findings.notes
    }

    /// What is legal but probably a mistake, or makes the answer doubtful.
    pub fn warnings(&self) -> &[String] {
        &self.manifest.findings.warnings
    }

    /// False if an `[[expect]]` failed or no answer was found: the command would exit 1.
    pub fn is_success(&self) -> bool {
        self.manifest.findings.answered
    }

    /// A table by name, such as `summary`. `docs/results.md` lists them.
    pub fn table(&self, name: &str) -> Option<&DataFrame> {
        self.tables().find(|table| table.0 == name).map(|table| table.1)
    }

    /// Every table, with its name.
    pub fn tables(&self) -> impl Iterator<Item = (&str, &DataFrame)> {
        self.manifest.tables.iter().map(|table| table.name.as_str()).zip(&self.frames)
    }

    /// One of the other files that [`Self::save`] would write, such as `style.toml`.
    pub fn file(&self, name: &str) -> Option<&[u8]> {
        self.files.iter().find(|file| file.0 == name).map(|file| &*file.1)
    }

    /// Writes the tables and the manifest as the command would. [`Stored::draw`] adds the charts.
    pub fn save(&self, out: &Destination) -> Result<Stored> {
        let tables: Vec<_> = self.tables().map(|(name, _)| name.to_owned()).collect();
        let files: Vec<_> = self.files.iter().map(|(name, _)| name.clone()).collect();
        let mut folder = Folder::claim(out, self.manifest.clone(), &tables, &files)?;
        folder.save(self)?;
        folder.finish()
    }
}

impl Folder {
    /// The results of its study, to be saved in it.
    pub fn results(&self, answer: Answer) -> Results {
        let findings = answer.findings.spelled(self.spell);
        Results::new(self.manifest().clone(), Answer { findings, ..answer })
    }
}

impl Tables for Results {
    fn batches(
        &self,
        table: &str,
        _: &[&str],
        visit: &mut dyn FnMut(&DataFrame) -> Result<()>,
    ) -> Result<()> {
        self.table(table).map_or(Ok(()), visit)
    }
}
