//! `--style`.

use std::path::Path;

use crate::model::Team;
use crate::{Design, Result};

pub const HELP: &str = "How team a plays, or the squads of a roster: written, random, one of the \
    file's [styles], or a .toml file that holds one";

/// A scenario file in which `team` plays in `style`, which is a name or a file.
pub fn load(file: &Path, team: Team, style: Option<&str>) -> Result<Design> {
    let design = Design::load(file)?;
    match style {
        None => Ok(design),
        // No style's name has a dot.
        Some(file) if file.contains('.') => design.with_style_file(team, file),
        Some(name) => design.with_style(team, name),
    }
}
