//! Whom a change reaches: nobody, or both teams, is seldom what was meant.

use super::axis::AxisRequest;
use super::design::Design;
use super::path::{Owner, Path};
use crate::model::{Power, Team};
use crate::scenario::file::glossary::Bearer;
use crate::scenario::file::names_read::NamesRead;
use crate::scenario::file::{File, Member};
use crate::value::name::Section;
use crate::words::quoted;

/// For the `--set` flags. `files` are the design at some of a sweep's points.
pub(crate) fn of_settings(design: &Design, files: &[File]) -> Vec<String> {
    design.named.0.iter().filter_map(|(path, _)| reaches_nobody(path, files)).collect()
}

pub(crate) fn of_axis(request: &AxisRequest, files: &[File], zipped: bool) -> Vec<String> {
    let name = quoted(request.path.text());
    let mut warnings: Vec<_> = reaches_nobody(&request.path, files).into_iter().collect();
    warnings.extend(files.iter().find_map(|file| reaches_both_teams(&request.path, file)));
    if let Some(end) = request.series.missed_end() {
        warnings.push(format!("the steps of {name} pass over {end}, so it is not played; take a step that divides the range"));
    }
    if let Some(value) = request.series.repeated().filter(|_| !zipped) {
        warnings.push(format!(
            "{name} has the value {} twice, which plays the same battles again; remove one",
            quoted(&value)
        ));
    }
    warnings
}

fn reaches(path: &Path, file: &File, team: Team, member: &Member) -> bool {
    let key = path.key();
    match &path.owner {
        Owner::Definition(section, name) => {
            let overridden = match section {
                Section::Heroes => member.own.get(key),
                Section::Powers => member.tweaks.get(name).and_then(|tweak| tweak.get(key)),
                Section::Equipment | Section::Statuses => None,
            };
            overridden.is_none() && file.used_by(member, *section).contains(&name.as_str())
        }
        Owner::Attribute(Bearer::Heroes, place) if key == "default" => {
            let name = &file.glossary.of(Bearer::Heroes)[*place].declared.name;
            let hero = file.definition(Section::Heroes, member.hero());
            member.own.get(name).or(hero.get(name)).is_none()
        }
        Owner::Style(style) => file.styles.of(team) == style,
        Owner::Tactic(style, power) => {
            let has_it = power == Power::UNARMED
                || file.used_by(member, Section::Powers).contains(&power.as_str())
                || file.brought_by(member).contains(&(Section::Powers, power));
            file.styles.of(team) == style && has_it
        }
        Owner::Rules if key == "start_distance" => {
            team == Team::B && member.own.get("at.x").is_none()
        }
        _ => true,
    }
}

fn reaches_nobody(path: &Path, files: &[File]) -> Option<String> {
    let is_read = |file: &File| {
        file.glossary.is_empty() || NamesRead::of(file).reaches(file, &path.owner, path.key())
    };
    if !files.iter().any(is_read) {
        return Some(format!(
            "{} changes nothing, as no formula reads it; check the name",
            quoted(path.text())
        ));
    }
    let reaches_someone = |file: &File| {
        let is_brought = |member| match &path.owner {
            Owner::Definition(section, name) => file.brought_by(member).contains(&(*section, name)),
            // A summon may leave the score to its default.
            Owner::Attribute(..) => {
                file.brought_by(member).iter().any(|it| it.0 == Section::Heroes)
            }
            _ => false,
        };
        file.teams.is_none()
            || file.members().any(|(team, _, it)| reaches(path, file, team, it) || is_brought(it))
    };
    let text = match path.owner {
        Owner::Style(_) | Owner::Tactic(..) => {
            "changes nothing, as nobody whom it concerns plays in that style; choose it with `teams.styles.a`"
        }
        _ => {
            "changes nothing: no member uses it, or each has a value of its own; check the name, or use a `teams.` path"
        }
    };
    (!files.iter().any(reaches_someone)).then(|| format!("{} {text}", quoted(path.text())))
}

fn reaches_both_teams(path: &Path, file: &File) -> Option<String> {
    let Owner::Definition(section, name) = &path.owner else { return None };
    let first = |team| file.team(team).iter().position(|member| reaches(path, file, team, member));
    let position = first(Team::B).and(first(Team::A))?;
    let (member, key) = (Owner::Member(Team::A, position).text(file), path.key());
    let remedy = match section {
        Section::Heroes => format!("vary `{member}.{key}`"),
        Section::Powers => format!("vary `{member}.powers.{name}.{key}`"),
        Section::Statuses => return None,
        Section::Equipment => format!(
            "define a copy of the item, vary that, and hand it out with `{member}.equipment`"
        ),
    };
    Some(format!("{} changes both teams; for one member, {remedy}", quoted(path.text())))
}
