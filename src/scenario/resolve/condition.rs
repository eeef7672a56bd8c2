//! Choosing heroes by a formula of their scores.

use crate::Result;
use crate::diagnostic::{Problem, Span};
use crate::error::option;
use crate::formula::{Formula, Type};
use crate::scenario::file::File;
use crate::scenario::keys::record::Record;
use crate::scenario::resolve;
use crate::setting::Design;
use crate::value::formulas;
use crate::value::name::Section;

/// A formula of `a` that is true or false, such as `a.role == 'tank'`.
pub(crate) struct Condition {
    formula: Formula,
}

impl Condition {
    /// Reads `text`, which is written somewhere in `span`.
    pub fn parse(text: &str, span: &Span) -> Result<Self, Problem> {
        let formula = formulas::parse(text.trim()).map_err(|problem| problem.at(span))?;
        formula.locate(span);
        Ok(Self { formula })
    }

    /// The attributes that it reads.
    pub fn attributes(&self) -> impl Iterator<Item = &str> {
        self.formula.names().filter_map(|name| Some(name.rsplit_once('.')?.1))
    }

    /// Whether it holds for a hero's own scores, before equipment.
    pub fn holds(&self, file: &File, hero: &Record) -> Result<bool, Problem> {
        let value =
            file.glossary.game.work_out(&self.formula, Type::Truth, &resolve::hero(file, hero));
        value.map(|truth| truth != 0.0)
    }
}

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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setting::samples::assert_refused;

    #[test]
    fn heroes_are_chosen_by_their_scores_before_equipment() {
        let design =
            Design::parse(include_str!("../../../tests/data/games/elements.toml")).unwrap();
        assert_eq!(design.heroes_where("a.element == 'fire'").unwrap(), ["bat", "ember"]);
        assert_eq!(design.heroes_where("a.hp > 12 * level and a.def == 14").unwrap(), ["tide"]);
        assert_eq!(design.heroes_where("a.luck > 0.1").unwrap(), [""; 0]);
        assert_refused(design.heroes_where("a.element == 'fier'"), "did you mean `fire`?");
        assert_refused(design.heroes_where("a.hp"), "where a truth value belongs");
    }
}
