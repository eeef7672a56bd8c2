//! Scenarios to start from: templates, and a first scenario for a sheet of heroes.
//!
//! `survey` and `column` say what a sheet holds, and `parts` which column is health, attack and so
//! on, unless it is `chosen`. `draft` and `rules` write the scenario, and `account` sums it up.

mod account;
mod chosen;
mod column;
mod draft;
mod parts;
mod rules;
mod survey;
pub(crate) mod templates;

use std::path::Path;

use chosen::Chosen;
use draft::Draft;
use parts::Cast;
use survey::Survey;

use crate::Result;

pub(crate) struct FirstScenario {
    pub text: String,
    /// What it takes from the sheet, and what it leaves out.
    pub account: String,
}

/// A scenario that is to be kept in `folder`. `sheet` may end in `#TAB`.
pub(crate) fn scenario_for_sheet(
    sheet: &str,
    chosen: Chosen,
    folder: &Path,
) -> Result<FirstScenario> {
    let survey = Survey::read(sheet, chosen, folder)?;
    let draft = Draft::new(&survey, Cast::of(&survey, chosen)?);
    Ok(FirstScenario { text: draft.text(), account: account::of(&draft) })
}
