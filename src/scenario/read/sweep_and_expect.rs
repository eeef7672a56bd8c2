//! The `[[sweep]]` and `[[expect]]` tables.

use super::node::Node;
use super::{ReadAxis, Reader};
use crate::diagnostic::Problem;
use crate::goal::{Goal, Metric};
use crate::model::limits;
use crate::value::kind::{Field, Kind};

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
            entries.sort_by_key(|&(key, _)| key);
            let (true, [(_, path), (_, values)]) = (sound, &entries[..]) else { continue };
            let axis = read_axis(&self.file, path, values);
            self.file.sweep.extend(self.problems.keep(axis));
        }
    }

    pub(super) fn read_expectations(&mut self, node: &Node) {
        let field = Field::new("metric", Kind::Word(Metric::keys()));
        for table in self.tables(node) {
            let known = self.problems.len();
            let entries = self.entries(&table, &["metric", "min", "max"]);
            self.require_keys(&table, "this expectation", &["metric"]);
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
                    "this expectation needs a `min`, a `max`, or both"
                }
                (Some(min), Some(max)) if min > max => {
                    "this expectation can never hold: its `min` is above its `max`"
                }
                _ => {
                    let goal = Goal { metric, min, max };
                    self.origins.goals.push((goal, table.span()));
                    self.file.expect.push(goal);
                    continue;
                }
            };
            self.problems.add(Problem::new(fault).at(&table.span()));
        }
    }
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
