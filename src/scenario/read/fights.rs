//! `[[fights]]`, which takes the place of team b.

use super::Reader;
use super::node::Node;
use crate::diagnostic::Problem;
use crate::model::Fight;
use crate::model::limits::FIGHTS;
use crate::scenario::file::{Member, Numbering};
use crate::value::name;

impl Reader {
    /// It comes after `[teams]`.
    pub(super) fn read_fights(&mut self, list: &Node) {
        let Some(tables) = self.problems.keep(tables(list)) else { return };
        let (mut names, mut monsters, mut numbering) =
            (Vec::new(), Vec::new(), Numbering::default());
        for (fight, table) in tables.iter().enumerate() {
            let entries = self.entries(table, &["name", "b"]);
            self.require_keys(table, "this fight", &["b"]);
            let entry = |wanted| entries.iter().find(|(key, _)| *key == wanted).map(|it| &it.1);
            let written = entry("name").and_then(|node| {
                let name =
                    node.text().and_then(|it| name::checked(it).map_err(|it| it.at(&node.span())));
                self.problems.keep(name)
            });
            // A second `Corridor` is `Corridor-2`, as with members.
            let stem = written.unwrap_or_else(|| format!("fight-{}", fight + 1));
            let mut tries = std::iter::repeat_with(|| numbering.next(&stem));
            let name = tries.find(|it| !names.contains(it)).unwrap_or_default();
            if let Some(node) = entry("b") {
                let members =
                    self.members(node, |size| Fight { name: name.clone(), size }.check_size());
                monsters.extend(members.into_iter().map(|it| Member { fight, ..it }));
            }
            names.push(name);
        }
        match &mut self.file.teams {
            Some(teams) => (teams.members[1], teams.fights) = (monsters, names),
            None => self.problems.add(
                Problem::new("the dungeon has no party")
                    .at(&list.key_span())
                    .help("add a [teams] table, with a = [\"HERO\", \"HERO\"]"),
            ),
        }
    }
}

fn tables<'a>(list: &Node<'a>) -> Result<Vec<Node<'a>>, Problem> {
    let help = "give each fight its own header, in double brackets: [[fights]]";
    let tables = list.items("").map_err(|_| list.mismatch("a list of tables").help(help))?;
    if (1..=FIGHTS).contains(&tables.len()) {
        return Ok(tables.collect());
    }
    let title = format!("a dungeon has 1 to {FIGHTS} fights, not {}", tables.len());
    Err(Problem::new(title).at(&list.key_span()))
}
