//! The keys of a style of play.

use super::table::KeyTable;
use crate::model::{Power, Tactic, Target};
use crate::value::kind::{Field, Kind};

/// Besides these, a style has a key for each power.
pub(super) fn style() -> KeyTable<Option<Target>> {
    let mut keys = KeyTable::new(None);
    let doc = "The target of every attack on a turn that has none of its own.";
    keys.add(Field::own("target", Kind::Target, doc), |it| it);
    keys
}

/// What a style may say of a power. Each key holds what the power's own does.
pub(super) fn tactic(power: &KeyTable<Power>) -> KeyTable<Tactic> {
    let mut keys = KeyTable::new(Tactic::default());
    let like = |key, doc| Field { doc, ..Field::clone(power.field(key)) };
    keys.add(like("priority", "In place of the power's."), |it| &mut it.priority);
    keys.add(like("weight", "In place of the power's."), |it| &mut it.weight);
    keys.add(like("when", "A formula that narrows who may be the main target."), |it| &mut it.when);
    keys.add(like("target", "In place of the power's."), |it| &mut it.target);
    keys
}
