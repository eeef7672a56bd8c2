//! `--style`.

use std::path::Path;

use crate::model::Team;
use crate::study::coach::STYLE;
use crate::{Design, Result};

pub const HELP: &str = "How team a plays, or the squads of a roster: written, random, one of the \
    file's [styles], or a .toml file that holds one";

/// As [`load`], for a command that learns the coach's style, which the file then need not have.
pub fn load_to_learn(file: &Path, team: Team, style: Option<&str>) -> Result<Design> {
    if style != Some(STYLE) {
        return load(file, team, style);
    }
    let design = Design::load(file)?;
    match design.style_names().contains(&STYLE) {
        true => design.with_style(team, STYLE),
        false => design.defining_styles(&format!("[styles.{STYLE}]"))?.with_style(team, STYLE),
    }
}

/// Whose style `--style` chooses where squads may play `against` a fixed team.
pub fn team(against: Option<&str>) -> Team {
    if against.map(str::trim) == Some("teams.a") { Team::B } else { Team::A }
}

/// No style's name has a dot.
pub fn is_a_file(style: &str) -> bool {
    style.contains('.')
}

/// A scenario file in which `team` plays in `style`, which is a name or a file.
pub fn load(file: &Path, team: Team, style: Option<&str>) -> Result<Design> {
    let design = Design::load(file)?;
    match style {
        None => Ok(design),
        Some(file) if is_a_file(file) => design.with_style_file(team, file),
        Some(name) => design.with_style(team, name),
    }
}
