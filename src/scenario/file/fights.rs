//! The fights of a dungeon, among which the members of team b are shared out.

use std::ops::Range;

use super::File;
use crate::model::Team;
use crate::value::name::in_path;

impl File {
    /// Their names. There are none unless it is a dungeon.
    pub fn fights(&self) -> &[String] {
        self.teams.as_ref().map_or(&[], |teams| &teams.fights)
    }

    pub fn is_dungeon(&self) -> bool {
        !self.fights().is_empty()
    }

    /// The positions of those who stand together: a whole team, or the monsters of each fight.
    pub fn groups(&self, team: Team) -> Vec<Range<usize>> {
        let count = if team == Team::B { self.fights().len().max(1) } else { 1 };
        let start = |fight| self.team(team).partition_point(|member| member.fight < fight);
        (0..count).map(|fight| start(fight)..start(fight + 1)).collect()
    }

    /// Those with whom the member at a position stands.
    pub fn group_of(&self, team: Team, position: usize) -> Range<usize> {
        self.groups(team).swap_remove(self.team(team)[position].fight)
    }

    /// The name of the fight that a member is in, if it is a monster of a dungeon.
    pub fn fight_of(&self, team: Team, position: usize) -> Option<&str> {
        let fight = self.fights().get(self.team(team)[position].fight);
        fight.filter(|_| team == Team::B).map(String::as_str)
    }

    /// `teams.a.knight`, or `fights.Crypt.bishop`.
    pub fn path_of(&self, team: Team, position: usize) -> String {
        let id = in_path(&self.team(team)[position].id);
        match self.fight_of(team, position) {
            Some(fight) => format!("fights.{}.{id}", in_path(fight)),
            None => format!("teams.{}.{id}", team.key()),
        }
    }
}
