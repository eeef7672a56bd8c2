//! The mistakes that show only once a whole file is known, even in what nobody uses.

use super::catalogue::Catalogue;
use super::contradictions::check_definition;
use crate::diagnostic::{Problem, Problems};
use crate::formula::Type;
use crate::model::{Inherited, met_with};
use crate::scenario::file::File;
use crate::scenario::file::glossary::{Bearer, check_cell};
use crate::scenario::keys::Fields;
use crate::scenario::keys::record::Record;
use crate::scenario::resolve;
use crate::value::Value;
use crate::value::name::Section;
use crate::words::all_of;

/// Binds every formula, and works out every hero's scores.
pub(crate) fn formulas(file: &File, problems: &mut Problems) {
    let game = &file.glossary.game;
    let mut rules = resolve::rules(file);
    let powers = Catalogue::of_everything(file).complete(&mut rules);

    let (mut aims, mut found) = (Vec::new(), Vec::<Problem>::new());
    let mut note = |problem: Problem, name: &str| {
        // A mistake in a default is met with every hero, and told once.
        if found.len() < 100 && !found.iter().any(|known| known.is_in_the_place_of(&problem)) {
            found.push(met_with(problem, None, Some(name)));
        }
    };
    let heroes = file.names(Section::Heroes).into_iter();
    let heroes =
        heroes.map(|name| (name, resolve::hero(file, file.definition(Section::Heroes, name))));
    let members = file.members().map(|(.., one)| (one.id.as_str(), resolve::member(file, one)));
    let mut example = None;
    for (name, mut hero) in heroes.chain(members) {
        let (target, can_target) = (hero.own.target.take(), hero.own.can_target.take());
        aims.push(Inherited { target, can_target, ..Inherited::default() });
        match game.work_out_scores(&mut hero) {
            Ok(()) => example = Some((name, hero)),
            Err(mistake) => note(mistake, name),
        }
    }
    // A default that every hero overrides has not been bound yet.
    for formula in file.glossary.defaults.iter().filter_map(|(_, value)| value.formula()) {
        let Some((name, hero)) = &example else { break };
        game.work_out(formula, Type::Number, hero).err().into_iter().for_each(|it| note(it, name));
    }
    for (.., member) in file.members() {
        resolve::count(file, member).err().into_iter().for_each(|it| note(it, &member.id));
    }
    let styles = Vec::from_iter(file.styles.defined.values().map(|it| it.build(&file.keys)));
    let targets = file.styles.defined.values().map(|it| file.keys.style.build(&it.own));
    aims.extend(targets.map(|target| Inherited { target, ..Inherited::default() }));
    for problem in rules.own.problems(&powers, &aims, &styles) {
        // One in the scores of a hero is met again where it is summoned.
        if !found.iter().any(|known| known.is_in_the_place_of(&problem)) {
            found.push(problem);
        }
    }
    found.into_iter().for_each(|problem| problems.add(problem));
}

/// After a setting has changed a declaration: whether all that was read under the old one still fits.
pub(crate) fn declarations(file: &File) -> Result<(), Problem> {
    let (glossary, health) = (&file.glossary, file.health());
    for bearer in Bearer::BOTH {
        for attribute in glossary.of(bearer) {
            let name = attribute.declared.name.as_str();
            attribute
                .problem(bearer == Bearer::Heroes && health == Some(name))
                .map_or(Ok(()), Err)?;
            refit(&format!("{}.{name}", bearer.key()), &attribute.record, &attribute.keys.fields)?;
        }
    }
    // The keys of powers were made for the tags that the file has.
    let tags = Vec::from_iter(glossary.game.tags().map(|(tag, _)| tag));
    if tags != glossary.tags {
        let had = all_of(glossary.tags.iter().map(String::as_str));
        let problem =
            Problem::new("a setting cannot bring a new tag, or take away a tag's last status");
        let has = if had.is_empty() { "no tags".to_owned() } else { had };
        return Err(problem.help(format!("the file has {has}: add or remove a tag there")));
    }
    for table in glossary.tables.values() {
        let mut keys = table.cells.keys();
        let count = keys.next().map_or(0, Vec::len);
        keys.filter(|key| key.len() != count)
            .try_for_each(|key| check_cell(&glossary.game, key, count))?;
    }
    for section in Section::ALL {
        for name in file.names(section) {
            let place = format!("{}.{name}", section.key());
            refit(&place, file.definition(section, name), file.keys.of(section))?;
        }
    }
    for (team, position, member) in file.members() {
        let place = file.path_of(team, position);
        refit(&place, &member.own, &file.keys.member.fields)?;
        for (power, tweak) in &member.tweaks {
            refit(&format!("{place}.powers.{power}"), tweak, &file.keys.power.fields)?;
        }
    }
    definitions(file)
}

/// After a setting that bears on what any definition may say.
pub(super) fn definitions(file: &File) -> Result<(), Problem> {
    Section::ALL.into_iter().try_for_each(|section| {
        let check = |name| check_definition(file, section, name, file.definition(section, name));
        file.names(section).into_iter().try_for_each(check)
    })
}

fn refit(place: &str, record: &Record, fields: &Fields) -> Result<(), Problem> {
    let numbers =
        record.iter().filter(|(_, value)| matches!(value, Value::Int(_) | Value::Real(_)));
    for (field, value) in numbers {
        if let Some(Err(mut problem)) =
            fields.find(&field.key).map(|it| it.parse(&value.to_string()))
        {
            problem.title = format!("in `{place}`, {}", problem.title);
            return Err(problem);
        }
    }
    Ok(())
}
