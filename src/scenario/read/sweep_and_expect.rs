//! The `[[sweep]]` and `[[expect]]` tables.

use super::node::Node;
use super::{ReadAxis, Reader};
use crate::diagnostic::Problem;
use crate::goal::{Goal, Metric, Quantity};
use crate::model::limits;
use crate::scenario::file::condition::Condition;
use crate::scenario::file::expectation::{Expectation, Given};
use crate::stats::Sorting;
use crate::value::kind::{Field, Kind};
use crate::value::name;

const MOST_AXES: usize = 1000;

impl Reader {
    /// The tables of an array, which a single pair of brackets would have made one table.
    fn tables<'a>(&mut self, node: &Node<'a>) -> Vec<Node<'a>> {
        let tables = node.items("").map_err(|_| {
            node.mismatch("a list of tables")
                .help(format!("write its header in double brackets: [[{}]]", node.key))
        });
        self.problems.keep(tables).into_iter().flatten().collect()
    }

    pub(super) fn read_sweep(&mut self, node: &Node, read_axis: ReadAxis) {
        // A path can be followed only through a file that is sound.
        let sound = self.problems.is_empty();
        let tables = self.tables(node);
        if tables.len() > MOST_AXES {
            self.problems.add(
                Problem::new(format!("a sweep can have at most {MOST_AXES} axes"))
                    .at(&node.key_span()),
            );
            return;
        }
        for table in tables {
            let mut entries = self.entries(&table, &["path", "values"]);
            self.require_keys(&table, "this sweep", &["path", "values"]);
            entries.sort_on(|&(key, _)| key);
            let (true, [(_, path), (_, values)]) = (sound, &entries[..]) else { continue };
            let axis = read_axis(&self.file, path, values);
            self.file.sweep.extend(self.problems.keep(axis));
        }
    }

    pub(super) fn read_expectations(&mut self, node: &Node) {
        let field = Field::new("metric", Kind::Word(Metric::keys()));
        for table in self.tables(node) {
            let known = self.problems.len();
            let entries = self.entries(&table, &["metric", "min", "max", "where", "given"]);
            self.require_keys(&table, "this goal", &["metric"]);
            let find =
                |wanted| entries.iter().find(|(key, _)| *key == wanted).map(|(_, node)| node);
            let Some(metric) =
                find("metric").and_then(|node| self.problems.keep(node.setting(&field)))
            else {
                continue;
            };
            let metric = Metric::named(&metric.to_string()).expect("the field takes only these");
            let [min, max] =
                ["min", "max"].map(|key| self.problems.keep(bound(metric, key, find(key)?)));
            let fault = match (min, max) {
                (None, None) if self.problems.len() == known => {
                    "this goal needs a `min`, a `max`, or both"
                }
                (Some(min), Some(max)) if min > max => {
                    "this goal can never hold: its `min` is above its `max`"
                }
                _ => {
                    let goal = Goal { metric, min, max };
                    let filter =
                        find("where").and_then(|it| self.problems.keep(filter(metric, it)));
                    let mut given = Vec::new();
                    if let Some(node) = find("given") {
                        self.problems.keep(read_given(node, "", &mut given));
                    }
                    given.sort_as(|one, other| one.path.cmp(&other.path));
                    self.file.expect.push(Expectation { goal, filter, given, span: table.span() });
                    continue;
                }
            };
            self.problems.add(Problem::new(fault).at(&table.span()));
        }
    }
}

fn filter(metric: Metric, node: &Node) -> Result<Condition, Problem> {
    if metric.quantity != Quantity::HeroScore {
        let title = format!("`where` chooses heroes, and `{}` is not about one", metric.key());
        let help = "bound `hero_score`; to measure under other values, write `given`";
        return Err(Problem::new(title).at(&node.key_span()).help(help));
    }
    Condition::parse(node.text()?, &node.span())
}

/// A path without quotes is tables within tables to TOML, and `start` is the way to this one.
fn read_given(table: &Node, start: &str, given: &mut Vec<Given>) -> Result<(), Problem> {
    let help = "write given = { \"constants.level\" = \"1..10\" }";
    for node in table.children().map_err(|problem| problem.help(help))? {
        let path = match start {
            "" => node.key.to_owned(),
            _ => format!("{start}.{}", name::in_path(node.key)),
        };
        if node.value().is_table() {
            read_given(&node, &path, given)?;
            continue;
        }
        let one = |it: &Node| it.scalar().ok_or_else(|| it.mismatch("a number or text").help(help));
        let values = match node.items("") {
            Ok(items) => items.map(|it| one(&it)).collect::<Result<Vec<_>, _>>()?.join(","),
            Err(_) => one(&node)?,
        };
        given.push(Given { path, values, spans: [node.key_span(), node.span()] });
    }
    Ok(())
}

fn bound(metric: Metric, key: &'static str, node: &Node) -> Result<f64, Problem> {
    let is_rate = metric.quantity.is_share();
    let most = if is_rate { 1.0 } else { *limits::MAX_ROUNDS.end() as f32 };
    let value = node.setting(&Field::new(key, Kind::Real(0.0..=most)));
    let advise = |problem: Problem| {
        if is_rate { problem.help("rates are fractions of 1: 45% is 0.45") } else { problem }
    };
    Ok(value.map_err(advise)?.as_f64().unwrap_or_default())
}
