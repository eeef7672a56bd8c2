//! The powers of a battle, numbered as they turn up, and all that they lead to.

use std::collections::{BTreeSet, HashMap, VecDeque};

use super::{hero, member, power};
use crate::model::{Equipment, Power, PowerId, Rules, Super};
use crate::scenario::file::{File, Member};
use crate::scenario::keys::record::Record;
use crate::value::name::Section;

pub(super) struct Catalogue<'a> {
    file: &'a File,
    found: Vec<Power>,
    shared: HashMap<&'a str, PowerId>,
    /// The heroes that are summoned and the statuses that are given, yet to be looked into.
    pending: VecDeque<(Section, &'a str)>,
}

impl<'a> Catalogue<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { file, found: Vec::new(), shared: HashMap::new(), pending: VecDeque::new() }
    }

    /// With all of a file's powers and statuses, whether or not anyone has them.
    pub fn of_everything(file: &'a File) -> Self {
        let mut all = Self::new(file);
        file.names(Section::Powers).into_iter().for_each(|name| _ = all.number(name));
        for (.., member) in file.members() {
            member.tweaks.keys().for_each(|name| _ = all.tweaked(member, name));
        }
        let statuses = file.names(Section::Statuses).into_iter();
        all.pending.extend(statuses.map(|name| (Section::Statuses, name)));
        all
    }

    /// A member with its powers and equipment.
    pub fn equip(&mut self, of: &'a Member) -> Super {
        let (file, mut own) = (self.file, HashMap::new());
        self.follow(file.definition(Section::Heroes, of.hero()), &[Section::Statuses]);
        self.follow(&of.own, &[Section::Statuses]);
        let lists = [Section::Powers, Section::Equipment].map(|it| file.list(of, it).collect());
        dress(file, member(file, of), lists, |name| match of.tweaks.contains_key(name) {
            true => *own.entry(name).or_insert_with(|| self.tweaked(of, name)),
            false => self.number(name),
        })
    }

    /// Gives the rules their own powers, those of the statuses that can land, and the summons.
    pub fn complete(mut self, rules: &mut Rules) -> Vec<Power> {
        let (file, mut done) = (self.file, BTreeSet::new());
        let list = |record: &'a Record, of: Section| record.names(of.key()).into_iter().flatten();
        rules.own.powers = list(&file.rules, Section::Powers).map(|it| self.number(it)).collect();
        self.follow(&file.rules, &[Section::Statuses]);
        while let Some((section, name)) = self.pending.pop_front() {
            if !done.insert((section, name)) {
                continue;
            }
            let record = file.definition(section, name);
            if section == Section::Heroes {
                self.follow(record, &[Section::Statuses]);
                let bare = Super { id: name.to_owned(), ..hero(file, record) };
                let lists =
                    [Section::Powers, Section::Equipment].map(|it| list(record, it).collect());
                rules.own.summons.push(dress(file, bare, lists, |name| self.number(name)));
            } else if let Some(number) = rules.own.game.statuses().iter().position(|it| it == name)
            {
                rules.own.statuses[number].powers =
                    list(record, Section::Powers).map(|it| self.number(it)).collect();
            }
        }
        self.found
    }

    fn follow(&mut self, record: &'a Record, sections: &[Section]) {
        self.pending.extend(record.leads_to().filter(|(section, _)| sections.contains(section)));
    }

    fn number(&mut self, name: &'a str) -> PowerId {
        if let Some(&id) = self.shared.get(name) {
            return id;
        }
        let record = self.file.definition(Section::Powers, name);
        self.follow(record, &Section::ALL);
        self.shared.insert(name, self.found.len());
        self.found.push(power(self.file, name, record));
        self.found.len() - 1
    }

    fn tweaked(&mut self, of: &'a Member, name: &'a str) -> PowerId {
        let (written, tweak) = (self.file.definition(Section::Powers, name), &of.tweaks[name]);
        let kept = written.iter().filter(|(field, _)| tweak.get(&field.key).is_none());
        self.pending.extend(kept.chain(tweak.iter()).flat_map(|(it, value)| it.leads_to(value)));
        self.found.push(power(self.file, name, &self.file.power_of(of, name)));
        self.found.len() - 1
    }
}

fn dress<'a>(
    file: &'a File,
    mut hero: Super,
    [powers, equipment]: [Vec<&'a str>; 2],
    mut number: impl FnMut(&'a str) -> PowerId,
) -> Super {
    hero.powers = powers.into_iter().map(&mut number).collect();
    for name in equipment {
        hero.equipment.push(Equipment {
            name: name.to_owned(),
            powers: file.given_by(name).map(&mut number).collect(),
            ..file.keys.equipment.build(file.definition(Section::Equipment, name))
        });
    }
    hero
}
