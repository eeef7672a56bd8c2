//! The `[[sweep]]` and `[[expect]]` tables.

use super::Reader;
use super::node::Node;
use crate::diagnostic::Problem;
use crate::goal::{Goal, Metric};
use crate::model::limits;
use crate::scenario::file::Sweep;
use crate::setting::axis::Request;
use crate::setting::design::Named;
use crate::setting::path::Path;
use crate::setting::series::Series;
use crate::value::kind::{Field, Kind};
use crate::value::{Value, name};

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

    pub(super) fn read_sweep(&mut self, node: &Node) -> Vec<Request> {
        let sound = self.problems.is_empty();
        let (mut requests, mut named) = (Vec::new(), Named::default());
        let tables = self.tables(node);
        if tables.len() > MOST_AXES {
            self.problems.add(
                Problem::new(format!("a sweep can have at most {MOST_AXES} axes"))
                    .at(&node.key_span()),
            );
            return requests;
        }
        for table in tables {
            let mut entries = self.entries(&table, &["path", "values"]);
            self.require_keys(&table, "this sweep", &["path", "values"]);
            entries.sort_by_key(|&(key, _)| key);
            let (true, [(_, path), (_, values)]) = (sound, &entries[..]) else { continue };
            let Some((request, values)) =
                self.axis(path, values).map_err(|problem| self.problems.add(problem)).ok()
            else {
                continue;
            };
            self.problems.keep(named.claim(&request.path, &request.span));
            self.file.sweep.push(Sweep { path: request.path.to_string(), values });
            requests.push(request);
        }
        requests
    }

    /// An axis, and its values as `--vary` would write them.
    fn axis(&self, path: &Node, values: &Node) -> Result<(Request, String), Problem> {
        let span = path.span();
        let path = Path::parse(&self.file, path.text()?, &span)?;
        let text = match values.items("") {
            Ok(items) => {
                let items = items.map(|item| {
                    let value = self.axis_value(&path, &item)?.to_string();
                    let is_name = matches!(path.field.kind, Kind::Name(_));
                    Ok(if is_name { name::joined(&[value]) } else { value })
                });
                items.collect::<Result<Vec<_>, Problem>>()?.join(",")
            }
            Err(_) => values
                .text()
                .map_err(|_| values.mismatch("a range in quotes or a list"))?
                .to_owned(),
        };
        let series = Series::parse(&self.file, &path, &text, &values.span())?;
        Ok((Request { path, series, span }, text))
    }

    fn axis_value(&self, path: &Path, item: &Node) -> Result<Value, Problem> {
        let text = match (&path.field.kind, item.items("")) {
            (Kind::Names(_), Ok(names)) => name::joined(
                &names.map(|name| name.text().map(str::to_owned)).collect::<Result<Vec<_>, _>>()?,
            ),
            _ => item.setting(&path.field)?.to_string(),
        };
        path.parse_value(&self.file, &text, &item.span())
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
