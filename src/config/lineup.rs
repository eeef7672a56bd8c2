//! Heroes of the roster put into a battle by name.

use super::design::Design;
use super::name::{self, Section};
use super::path;
use crate::Result;
use crate::model::Team;

impl Design {
    /// A hero's name as the roster spells it.
    pub(crate) fn hero_named(&self, typed: &str) -> Result<String> {
        let hero = name::normal(typed.trim());
        path::require(&self.file, Section::Heroes, &hero)?;
        Ok(hero)
    }

    /// A copy in which one team is these heroes, in default places, and the other is as written.
    pub(crate) fn with_squad(&self, team: Team, heroes: &[String]) -> Result<Self> {
        let mut design = self.with_teams(heroes, heroes)?;
        if let (Some(made), Some(written)) = (&mut design.file.teams, &self.file.teams) {
            made.names = written.names.clone();
            let other = team.other() as usize;
            made.members[other].clone_from(&written.members[other]);
        }
        Ok(design)
    }
}
