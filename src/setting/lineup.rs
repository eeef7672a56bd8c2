//! Heroes of the roster put into a battle by name.

use std::collections::HashSet;

use super::design::Design;
use crate::Result;
use crate::diagnostic::Span;
use crate::error::option;
use crate::model::Team;
use crate::scenario::file::Member;
use crate::scenario::file::condition::Condition;
use crate::stats::sorted_set;
use crate::value::name::{self, Section};

impl Design {
    /// The heroes for whom a formula of `a` holds, in alphabetical order.
    pub(crate) fn heroes_where(&self, formula: &str) -> Result<Vec<String>> {
        let condition = Condition::parse(formula, &Span::argument(&option("where"), formula))?;
        let mut chosen = Vec::new();
        for name in self.file.names(Section::Heroes) {
            let holds = condition.holds(&self.file, self.file.definition(Section::Heroes, name))?;
            chosen.extend(holds.then(|| name.to_owned()));
        }
        Ok(chosen)
    }

    /// The heroes that one value of an option, such as `except`, names.
    pub(crate) fn heroes_listed(&self, of: &str, list: &str) -> Result<Vec<String>> {
        let is_hero = |name: &str| self.file.defines(Section::Heroes, name);
        let (mut heroes, mut rest) = (Vec::new(), Some(list));
        while let Some(text) = rest.map(str::trim) {
            let (hero, end) = name::first(text, &[','], &is_hero);
            self.file
                .require(Section::Heroes, &hero)
                .map_err(|problem| problem.at(&Span::argument(&option(of), list)))?;
            heroes.push(hero);
            rest = text.get(end + 1..);
        }
        Ok(heroes)
    }

    /// The different heroes of one team, in alphabetical order.
    pub(crate) fn heroes_of(&self, team: Team) -> Vec<String> {
        let heroes = self.file.team(team).iter().map(|member| member.hero().to_owned());
        sorted_set(heroes)
    }

    /// The heroes that some power summons.
    pub(crate) fn summoned_heroes(&self) -> Vec<&str> {
        let powers = self.file.names(Section::Powers).into_iter();
        let named = powers.flat_map(|it| self.file.definition(Section::Powers, it).leads_to());
        sorted_set(named.filter(|(section, _)| *section == Section::Heroes).map(|(_, hero)| hero))
    }

    /// Those of them who are in neither team. One that summons copies of itself is no mere summon.
    pub(crate) fn only_summoned(&self) -> Vec<String> {
        let file = &self.file;
        let is_a_member = |hero: &str| file.members().any(|(.., member)| member.hero() == hero);
        let copies_itself = |hero: &str| {
            let powers =
                file.definition(Section::Heroes, hero).names("powers").into_iter().flatten();
            let mut named = powers.flat_map(|it| file.definition(Section::Powers, it).leads_to());
            named.any(|it| it == (Section::Heroes, hero))
        };
        let summoned = self.summoned_heroes().into_iter();
        summoned.filter(|it| !is_a_member(it) && !copies_itself(it)).map(String::from).collect()
    }

    /// Whether the teams are just two rows of a longer sheet, as those of a first scenario are.
    pub(crate) fn teams_only_sample_a_sheet(&self) -> bool {
        let rows = self.origins.rows.keys().filter(|(section, _)| *section == Section::Heroes);
        let rows: HashSet<_> = rows.map(|(_, name)| name.as_str()).collect();
        let is_row = |member: &Member| {
            let is_plain = member.own.iter().all(|(field, _)| field.key == "hero");
            is_plain && member.tweaks.is_empty() && rows.contains(member.hero())
        };
        let is_one_row = |team| matches!(self.file.team(team), [member] if is_row(member));
        rows.len() > 2 && !self.is_dungeon() && Team::BOTH.into_iter().all(is_one_row)
    }

    /// A copy in which one team is these heroes, in default places, and the other is as written.
    pub(crate) fn with_squad(&self, team: Team, heroes: &[String]) -> Result<Self> {
        let mut design = self.with_teams(heroes, heroes)?;
        design.file.styles.chosen.clone_from(&self.file.styles.chosen);
        if let (Some(made), Some(written)) = (&mut design.file.teams, &self.file.teams) {
            made.names = written.names.clone();
            let other = team.other() as usize;
            made.members[other].clone_from(&written.members[other]);
            if team == Team::A {
                made.fights.clone_from(&written.fights);
            }
        }
        Ok(design)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setting::samples::assert_refused;

    #[test]
    fn heroes_are_chosen_by_their_scores_before_equipment() {
        let design = Design::parse(include_str!("../../tests/data/games/elements.toml")).unwrap();
        assert_eq!(design.heroes_where("a.element == 'fire'").unwrap(), ["bat", "ember"]);
        assert_eq!(design.heroes_where("a.hp > 12 * level and a.def == 14").unwrap(), ["tide"]);
        assert_eq!(design.heroes_where("a.luck > 0.1").unwrap(), [""; 0]);
        assert_refused(design.heroes_where("a.element == 'fier'"), "did you mean `fire`?");
        assert_refused(design.heroes_where("a.hp"), "where a truth value belongs");
    }
}
