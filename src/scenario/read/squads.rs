//! The `[squads]` table.

use std::collections::HashMap;
use std::sync::Arc;

use super::Reader;
use super::includes::Layer;
use super::node::Node;
use crate::diagnostic::Problem;
use crate::formula::{Formula, Type};
use crate::model::limits::TEAM_SIZE;
use crate::scenario::file::condition::Condition;
use crate::scenario::file::squads::{Chosen, Squads};
use crate::value::kind::{Field, Kind};
use crate::value::name::{self, Section};

const KEYS: [&str; 6] = ["size", "where", "order", "heroes", "except", "also"];

impl Reader {
    /// A file's keys replace those of the files that it includes.
    pub(super) fn read_squads(&mut self, layers: &[Layer]) {
        let (mut squads, mut given) = (Squads::default(), HashMap::<_, Node>::new());
        for (place, layer) in layers.iter().enumerate() {
            let Some(table) = layer.get("squads") else { continue };
            for (key, node) in self.entries(table, &KEYS) {
                let above = layers.iter().filter(|it| it.includes.contains(&place));
                let mut keys = above.filter_map(|it| it.get("squads")?.children().ok()).flatten();
                if keys.any(|it| it.key == key) {
                    continue;
                }
                let before = squads.clone();
                let read = self.read_squads_key(&mut squads, &node);
                self.problems.keep(read);
                if let Some(first) = given.insert(key, node.clone()).filter(|_| before != squads) {
                    let title = format!("two included files disagree on the squads' `{key}`");
                    let problem = Problem::new(title).at(&node.key_span());
                    let help = "remove one of the two, or give it in a file that includes both";
                    self.problems
                        .add(problem.marking(&first.key_span(), "also given here").help(help));
                }
            }
        }
        self.file.squads = Arc::new(squads);
    }

    fn read_squads_key(&mut self, squads: &mut Squads, node: &Node) -> Result<(), Problem> {
        match node.key {
            "size" => {
                let size = node.setting(&Field::new("size", Kind::Whole(1..=TEAM_SIZE as i32)))?;
                squads.size = size.as_f64().map(|size| size as usize);
            }
            "where" => squads.rule = Some(self.squad_formula(node, Type::Truth)?),
            "order" => {
                let order = self.squad_formula(node, Type::Number);
                let help = "the highest stands in front: `a.armour`, or `-a.range` for the lowest";
                squads.order = Some(order.map_err(|problem| problem.help(help))?);
            }
            "heroes" if node.value().is_str() => {
                squads.heroes = Some(Chosen::Where(self.squad_formula(node, Type::Truth)?));
            }
            "heroes" => squads.heroes = Some(Chosen::Named(self.heroes_named(node)?)),
            "except" => squads.except = self.heroes_named(node)?,
            _ => squads.also = self.heroes_named(node)?,
        }
        Ok(())
    }

    fn squad_formula(&self, node: &Node, wanted: Type) -> Result<Formula, Problem> {
        let text = node.text().map_err(|_| node.mismatch("a formula in quotes"))?;
        let Condition { formula } = Condition::parse(text, &node.span())?;
        self.file.glossary.game.bind_to_squad(&formula, wanted, node.key == "where")?;
        Ok(formula)
    }

    fn heroes_named(&mut self, node: &Node) -> Result<Vec<String>, Problem> {
        let hero = |item: Node| {
            let text = item.text().map_err(|_| item.mismatch("a list of names in quotes"))?;
            self.refer(Section::Heroes, &name::normal(text), &item.span());
            Ok(name::normal(text))
        };
        node.items("[\"HERO\", \"HERO\"]")?.map(hero).collect()
    }
}
