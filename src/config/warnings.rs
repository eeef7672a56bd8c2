//! What is legal but probably a mistake.

use super::design::Design;
use super::file::File;
use super::grid::Grid;
use super::name::Section;
use crate::model::Team;

/// The tweaks of powers that their members don't have.
pub(super) fn idle_tweaks(file: &File) -> Vec<(Team, usize, String)> {
    let idle = file.members().flat_map(|(team, position, member)| {
        let lacks =
            move |power: &&String| !file.used_by(member, Section::Powers).contains(&power.as_str());
        member.tweaks.keys().filter(lacks).map(move |power| (team, position, power.clone()))
    });
    idle.collect()
}

pub(super) fn of_design(design: &Design) -> Vec<String> {
    design.notes.to_vec()
}

pub(super) fn of_grid(_grid: &Grid) -> Vec<String> {
    Vec::new()
}
