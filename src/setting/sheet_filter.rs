//! A sheet's `where` chooses heroes by their numbers. A patch must leave them chosen, or the
//! patched sheet would hold another roster.

use super::path::{Owner, Path};
use super::{Adjustable, Design};
use crate::scenario::file::condition::Condition;
use crate::scenario::keys::record::Record;
use crate::value::Value;
use crate::value::name::Section;
use crate::words::quoted;
use crate::{Error, Result};

impl Design {
    fn filter_of(&self, hero: &str) -> Option<&Condition> {
        self.origins.rows.get(&(Section::Heroes, hero.to_owned()))?.reading.filter.as_ref()
    }

    /// Whether the `where` of a hero's sheet, if it has one, holds for these scores.
    fn is_chosen(&self, hero: &str, scores: &Record) -> bool {
        self.filter_of(hero).is_none_or(|filter| filter.holds(&self.file, scores).unwrap_or(false))
    }

    /// Fails if changing these paths has made a sheet's `where` false for one of its heroes.
    pub(crate) fn check_still_chosen<'a>(
        &self,
        changed: impl IntoIterator<Item = &'a Path>,
    ) -> Result<()> {
        for path in changed {
            let heroes = match &path.owner {
                Owner::Definition(Section::Heroes, hero) => vec![hero.as_str()],
                owner if owner.is_declaration() => self.file.names(Section::Heroes),
                _ => continue,
            };
            let scores = |hero| self.file.definition(Section::Heroes, hero);
            if let Some(hero) = heroes.into_iter().find(|hero| !self.is_chosen(hero, scores(hero)))
            {
                return Err(Error::input(format!(
                    "with this {path}, the `where` of its sheet leaves {} out, and so would the \
                     patched files; loosen that `where`",
                    quoted(hero)
                )));
            }
        }
        Ok(())
    }

    /// With its limits drawn in to where its hero is still chosen. `None` if that is nowhere.
    pub(super) fn while_chosen(&self, it: Adjustable) -> Option<Adjustable> {
        let Owner::Definition(Section::Heroes, hero) = &it.path.owner else { return Some(it) };
        let holds = |number: f64| {
            let mut scores = self.file.definition(Section::Heroes, hero).clone();
            scores.set(&it.path.field, Value::number(number));
            self.is_chosen(hero, &scores)
        };
        let on_a_step = |number: f64| {
            let stepped = it.start + ((number - it.start) / it.step).round() * it.step;
            (stepped * 1e9).round() / 1e9
        };
        let nearest_that_holds = |limit: f64| {
            let (mut inside, mut outside) = (it.old, limit);
            loop {
                let middle = on_a_step(inside.midpoint(outside));
                if middle <= inside.min(outside) || middle >= inside.max(outside) {
                    return inside;
                }
                *if holds(middle) { &mut inside } else { &mut outside } = middle;
            }
        };
        let [low, high] =
            it.limits.map(|end| if holds(end) { end } else { nearest_that_holds(end) });
        let limits = [low.max(it.limits[0]), high.min(it.limits[1])];
        (limits[0] <= limits[1]).then_some(Adjustable { limits, ..it })
    }
}
