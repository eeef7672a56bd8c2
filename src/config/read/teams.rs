//! The `[teams]` table.

use std::collections::HashMap;

use super::Reader;
use super::node::Node;
use super::settings::keys_of;
use crate::config::file::{Member, TeamNames, Teams};
use crate::config::name::{self, Section};
use crate::config::problem::Problem;
use crate::model::{Team, limits::TEAM_SIZE};
use crate::words::quoted;

/// Gives each member without an id its hero's name, with `-2`, `-3` for later copies.
pub(in crate::config) fn give_ids(members: &mut [Member]) {
    let mut copies = HashMap::new();
    for member in members.iter_mut().filter(|member| member.id.is_empty()) {
        member.id =
            match *copies.entry(member.hero.clone()).and_modify(|count| *count += 1).or_insert(1) {
                1 => member.hero.clone(),
                copy => format!("{}-{copy}", member.hero),
            };
    }
}

pub(in crate::config) fn team_size_problem(team: Team, size: usize) -> Problem {
    let fault = if size == 0 { "is empty".to_owned() } else { format!("has {size} members") };
    Problem::new(format!("team {} {fault}", team.key()))
        .help(format!("a team has 1 to {TEAM_SIZE} members"))
}

impl Reader {
    pub(super) fn read_teams(&mut self, table: &Node) {
        let mut teams = Teams::default();
        for (key, node) in self.entries(table, &["a", "b", "names"]) {
            match key {
                "a" => teams.a = self.team(Team::A, &node),
                "b" => teams.b = self.team(Team::B, &node),
                _ => teams.names = self.team_names(&node),
            }
        }
        self.require_keys(table, "`teams`", &["a", "b"]);
        self.file.teams = Some(teams);
    }

    fn team_names(&mut self, table: &Node) -> TeamNames {
        let mut names = TeamNames::default();
        for (key, node) in self.entries(table, &["a", "b"]) {
            let name = if key == "a" { &mut names.a } else { &mut names.b };
            *name = self.free_text(&node).unwrap_or_default();
        }
        if names.a == names.b {
            self.notes.push(format!(
                "{}: both teams are called {}; give each its own name",
                table.key_span(),
                quoted(&names.a)
            ));
        }
        names
    }

    fn team(&mut self, team: Team, node: &Node) -> Vec<Member> {
        let Some(items) = self.problems.keep(node.items("[\"HERO\", \"HERO\"]")) else {
            return Vec::new();
        };
        if !(1..=TEAM_SIZE).contains(&items.len()) {
            self.problems.add(team_size_problem(team, items.len()).at(&node.span()));
            return Vec::new();
        }
        let (mut members, places): (Vec<_>, Vec<_>) =
            items.map(|item| (self.member(&item), item.span())).unzip();
        give_ids(&mut members);
        for (position, member) in
            members.iter().enumerate().filter(|(_, member)| !member.hero.is_empty())
        {
            if let Some(first) = members[..position].iter().position(|other| other.id == member.id)
            {
                let title = format!(
                    "two members of team {} have the id {}",
                    team.key(),
                    quoted(&member.id)
                );
                let problem = Problem::new(title)
                    .at(&places[position])
                    .marking(&places[first], "the other one");
                self.problems.add(problem.help("give one of them another `id`"));
            }
        }
        self.places[team as usize] = places;
        members
    }

    fn member(&mut self, node: &Node) -> Member {
        let mut member = Member::default();
        if let Ok(hero) = node.text() {
            member.hero = name::normal(hero);
            self.refer(Section::Heroes, &member.hero, &node.span());
            return member;
        }
        if !node.value().is_table() {
            let problem = Problem::new("a member must be a hero's name in quotes, or a table")
                .at(&node.span());
            self.problems
                .add(problem.help("write \"HERO\", or { hero = \"HERO\", at = [0, 5, 0] }"));
            return member;
        }
        for (key, node) in self.entries(node, &[keys_of(&member), vec!["id", "tweaks"]].concat()) {
            match key {
                "id" => {
                    let id = node.text().and_then(|id| {
                        name::checked(id).map_err(|problem| problem.at(&node.span()))
                    });
                    member.id = self.problems.keep(id).unwrap_or_default();
                }
                "tweaks" => self.read_tweaks(&mut member, &node),
                _ => self.read_key(&mut member, &node),
            }
        }
        self.require_keys(node, "this member", &["hero"]);
        member
    }

    fn read_tweaks(&mut self, member: &mut Member, table: &Node) {
        for node in self.problems.keep(table.children()).into_iter().flatten() {
            let power = name::normal(node.key);
            self.refer(Section::Powers, &power, &node.key_span());
            if member.tweaks.insert(power, self.record(&node)).is_some() {
                self.problems.add(
                    Problem::new(format!("{} is tweaked twice", quoted(node.key)))
                        .at(&node.key_span()),
                );
            }
        }
    }
}
