//! What a definition leads to: a hero has powers, which summon heroes and give statuses, which have
//! powers.

use std::collections::BTreeSet;

use super::{File, Member};
use crate::scenario::keys::record::Record;
use crate::value::name::Section;

pub(crate) type Definition<'a> = (Section, &'a str);

impl File {
    /// These, and all that they lead to.
    pub fn reached_from<'a>(
        &'a self,
        mut pending: Vec<Definition<'a>>,
    ) -> BTreeSet<Definition<'a>> {
        let mut reached = BTreeSet::new();
        while let Some((section, name)) = pending.pop() {
            if self.defines(section, name) && reached.insert((section, name)) {
                pending.extend(self.definition(section, name).leads_to());
            }
        }
        reached
    }

    /// What a member brings into a battle besides what it is made from: the powers of the rules,
    /// its summons and statuses, and all that those lead to.
    pub fn brought_by<'a>(&'a self, member: &'a Member) -> BTreeSet<Definition<'a>> {
        let powers = self.used_by(member, Section::Powers).into_iter();
        let powers = powers.map(|name| self.definition(Section::Powers, name));
        let whole = powers.chain(member.tweaks.values()).chain([&self.rules]);
        let own = [self.definition(Section::Heroes, member.hero()), &member.own].into_iter();
        let at_start = own.flat_map(Record::leads_to).filter(|it| it.0 == Section::Statuses);
        self.reached_from(whole.flat_map(Record::leads_to).chain(at_start).collect())
    }
}
