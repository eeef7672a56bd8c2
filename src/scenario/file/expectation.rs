//! One `[[expect]]`: a goal, whom it binds, and what it is measured under.

use serde_json::{Value as Json, json};

use super::condition::Condition;
use crate::diagnostic::Span;
use crate::goal::Goal;

#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    pub goal: Goal,
    /// Its `where`: the heroes whose scores it bounds.
    pub filter: Option<Condition>,
    /// In the order of their paths.
    pub given: Vec<Given>,
    pub span: Span,
}

/// One entry of a `given`.
#[derive(Clone, Debug)]
pub(crate) struct Given {
    pub path: String,
    /// As `--vary` would write them.
    pub values: String,
    /// Of the path, and of the values.
    pub spans: [Span; 2],
}

impl Expectation {
    /// Whether it has neither a `where` nor a `given`.
    pub fn is_plain(&self) -> bool {
        self.filter.is_none() && self.given.is_empty()
    }

    /// Whether the two bound the same number, whatever their bounds.
    pub fn is_about_the_same(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| {
            let given = Vec::from_iter(it.given.iter().map(|it| (&it.path, &it.values)));
            (it.goal.metric, it.filter.as_ref().map(|it| &it.formula), given)
        });
        own == others
    }

    /// TOML has no null, so a bound that is not given is left out.
    pub(super) fn to_json(&self) -> Json {
        let mut json = json!(self.goal);
        json.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, it| !it.is_null()));
        if let Some(filter) = &self.filter {
            json["where"] = filter.formula.text().into();
        }
        self.given.iter().for_each(|it| json["given"][&it.path] = json!(it.values));
        json
    }
}
