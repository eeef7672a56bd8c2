//! The `[teams]` table.

use super::Reader;
use super::node::Node;
use crate::diagnostic::Problem;
use crate::model::Team;
use crate::scenario::file::{Member, Teams, give_ids};
use crate::scenario::resolve;
use crate::value::name::{self, Section};
use crate::words::quoted;

impl Reader {
    pub(super) fn read_teams(&mut self, table: &Node, fights: Option<&Node>) {
        let (mut teams, entries) =
            (Teams::default(), self.entries(table, &["a", "b", "names", "styles"]));
        // A roster may choose a style, and have no teams.
        if let [("styles", _)] = entries[..]
            && fights.is_none()
        {
            return;
        }
        for (key, node) in entries {
            match key {
                "a" => teams.members[0] = self.members(&node, |size| Team::A.check_size(size)),
                "b" if let Some(fights) = fights => self.problems.add(
                    Problem::new("`[[fights]]` takes the place of team b, and the file has both")
                        .at(&node.key_span())
                        .marking(&fights.key_span(), "the fights")
                        .help("remove `b` here, or make it a fight of its own"),
                ),
                "b" => teams.members[1] = self.members(&node, |size| Team::B.check_size(size)),
                "names" => teams.names = self.team_names(&node),
                _ => {}
            }
        }
        self.require_keys(table, "`teams`", if fights.is_some() { &["a"] } else { &["a", "b"] });
        self.file.teams = Some(teams);
    }

    fn team_names(&mut self, table: &Node) -> [String; 2] {
        let mut names = Teams::default().names;
        for (key, node) in self.entries(table, &["a", "b"]) {
            names[usize::from(key == "b")] = self.free_text(&node).unwrap_or_default();
        }
        if names[0] == names[1] {
            self.notes.push(format!(
                "{}: both teams are called {}; give each its own name",
                table.key_span(),
                quoted(&names[0])
            ));
        }
        names
    }

    pub(super) fn members(
        &mut self,
        node: &Node,
        check_size: impl Fn(usize) -> Result<(), Problem>,
    ) -> Vec<Member> {
        let Some(items) = self.problems.keep(node.items("[\"HERO\", \"HERO\"]")) else {
            return Vec::new();
        };
        if let Err(problem) = check_size(items.len()) {
            self.problems.add(problem.at(&node.span()));
            return Vec::new();
        }
        items.map(|item| Member { span: Some(item.span()), ..self.member(&item) }).collect()
    }

    /// It comes last, as a `count` may read a hero's scores.
    pub(super) fn name_members(&mut self, team: Team) {
        let is_sound = self.problems.is_empty() && !self.incomplete;
        let counts = if is_sound { resolve::counts(&self.file, team) } else { Vec::new() };
        for group in self.file.groups(team) {
            let counts = counts.get(group.clone()).unwrap_or_default();
            give_ids(&mut self.file.team_mut(team)[group], counts);
        }
        let members = self.file.team(team);
        for (position, member) in
            members.iter().enumerate().filter(|(_, member)| !member.hero().is_empty())
        {
            let is_twin = |other: &&Member| other.fight == member.fight && other.id == member.id;
            if let Some(first) = members[..position].iter().find(is_twin) {
                let fight =
                    self.file.fight_of(team, position).map(|it| format!("fight {}", quoted(it)));
                let title = format!(
                    "two members of {} have the id {}",
                    fight.unwrap_or_else(|| format!("team {}", team.key())),
                    quoted(&member.id)
                );
                let mark = |problem: Problem, span| problem.marking(span, "the other one");
                let problem = first.span.iter().fold(member.blame(Problem::new(title)), mark);
                self.problems.add(problem.help("give one of them another `id`"));
            }
        }
    }

    fn member(&mut self, node: &Node) -> Member {
        let (mut member, keys) = (Member::default(), self.file.keys.clone());
        if let Ok(hero) = node.text().map(name::normal) {
            self.refer(Section::Heroes, &hero, &node.span());
            return Member::of(&hero, &keys);
        }
        if !node.value().is_table() {
            let problem = Problem::new("a member must be a hero's name in quotes, or a table")
                .at(&node.span());
            self.problems
                .add(problem.help("write \"HERO\", or { hero = \"HERO\", at = [0, 5, 0] }"));
            return member;
        }
        let fields = &keys.member.fields;
        for (key, node) in self.entries(node, &[fields.steps(""), vec!["id", "tweaks"]].concat()) {
            match key {
                "id" => {
                    let id = node.text().and_then(|id| {
                        name::checked(id).map_err(|problem| problem.at(&node.span()))
                    });
                    member.id = self.problems.keep(id).unwrap_or_default();
                }
                "tweaks" => self.read_tweaks(&mut member, &node),
                _ => self.read_key(&mut member.own, fields, key, &node),
            }
        }
        self.require_keys(node, "this member", &["hero"]);
        member
    }

    fn read_tweaks(&mut self, member: &mut Member, table: &Node) {
        for node in self.problems.keep(table.children()).into_iter().flatten() {
            let power = name::normal(node.key);
            self.refer(Section::Powers, &power, &node.key_span());
            let tweak = self.record(&node, &self.file.keys.clone().power.fields);
            if member.tweaks.insert(power, tweak).is_some() {
                self.problems.add(
                    Problem::new(format!("{} is tweaked twice", quoted(node.key)))
                        .at(&node.key_span()),
                );
            }
        }
    }
}
