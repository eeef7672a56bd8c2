//! All the rows of a sheet: which of them count, and their mistakes, each kind told once.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::entry::Entry;
use super::{Column, Layout, Line, Role};
use crate::diagnostic::Problem;
use crate::scenario::read::Reader;
use crate::sheet::{Reason, Row, Table, is_number};
use crate::stats::sorted_set;
use crate::value::Value;
use crate::value::kind::{Field, Kind};
use crate::value::name::{self, Section};
use crate::words::{all_of, counted, listing, quoted};

/// Past this many mistakes of one kind, the first stands for all.
const MOST_ALIKE: usize = 3;
const MOST_NAMED: usize = 8;
/// So many rows show whether a column that nothing reads lists powers or items.
const SAMPLED_ROWS: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Cell(Option<Role>),
    Nameless,
    Incomplete,
    Repeated,
}

/// What the rows show of the columns.
#[derive(Default)]
pub(super) struct Seen {
    /// Those that have anything in them.
    pub filled: BTreeSet<usize>,
    /// For a column that nothing reads, taken as a list: how many more of its names are defined than not.
    pub lists: BTreeMap<(usize, Role), isize>,
}

/// Mistakes by kind: the first few, and the addresses of all.
#[derive(Default)]
struct ByCause(BTreeMap<Cause, (Vec<Problem>, Vec<String>)>);

impl ByCause {
    fn add(
        &mut self,
        fault: Cause,
        entry: &Entry,
        place: usize,
        problem: impl FnOnce() -> Problem,
    ) {
        let (problems, cells) = self.0.entry(fault).or_default();
        problems.extend((cells.len() < MOST_ALIKE).then(problem));
        cells.push(entry.origin.line.cell(place).address());
    }

    fn into_problems(self, entries: usize, layout: &Layout) -> Vec<Problem> {
        let mut all = Vec::new();
        for (fault, (mut problems, cells)) in self.0 {
            let is_everywhere = cells.len() == entries && entries > 1;
            if cells.len() > MOST_ALIKE || is_everywhere {
                let mut first = problems.swap_remove(0);
                first = first.help(format!("likewise {}", listing(&cells[1..], MOST_NAMED)));
                if let (Cause::Cell(Some(role @ Role::Setting(_))), true) = (fault, is_everywhere) {
                    first = first.help(if_it_is_something_else(role, layout));
                }
                problems = vec![first];
            }
            all.extend(problems);
        }
        all
    }
}

fn if_it_is_something_else(role: Role, layout: &Layout) -> String {
    let (header, [_, noun]) = (&layout.header, layout.header.source.nouns());
    let affects =
        header.vocabulary.role_of_key("affects").filter(|&it| header.places(it).is_empty());
    if let Some(affects) = affects.filter(|_| header.vocabulary.title(role) == "target") {
        let remedy = header.columns_remedy(&[(affects, Some(header.places(role)[0]))]);
        return format!("if this {noun} says whom a power affects, write {remedy}");
    }
    let remedy = header.ignore_remedy(header.places(role)[0]);
    format!("if this {noun} is something else, write {remedy}")
}

/// The rows that a warning names, by their labels.
#[derive(Default)]
struct Noted {
    descriptions: Vec<String>,
    captions: Vec<String>,
    summaries: Vec<String>,
    incomplete: Vec<String>,
    hidden: Vec<String>,
}

impl Reader {
    /// Defines what the rows hold.
    pub(super) fn read_rows(&mut self, table: Table, layout: &Layout) -> Result<Seen, Problem> {
        let (source, [noun, _]) = (&layout.header.source, layout.header.source.nouns());
        let (mut seen, mut entries, mut noted) = (Seen::default(), Vec::new(), Noted::default());
        let mut has_chosen = false;
        let described = table.left_out.iter().filter(|(row, reason)| {
            *reason == Reason::Description
                && !matches!(layout.header.line_of(row), Line::LeftOut(_, Reason::Comment))
        });
        noted.descriptions.extend(described.map(|(row, _)| source.row_label(row.index)));
        for row in table.rows {
            let row = row?;
            let label = || source.row_label(row.index);
            let line = layout.header.line_of(&row);
            if !matches!(line, Line::LeftOut(_, Reason::Comment)) {
                seen.filled.extend(row.distinct().map(|cell| cell.column));
            }
            let (name, why) = match line {
                Line::Nothing => continue,
                Line::LeftOut(name, reason) => {
                    let named = format!("{} ({})", label(), quoted(&name));
                    match reason {
                        Reason::Description => noted.descriptions.push(label()),
                        Reason::Caption => noted.captions.push(named),
                        Reason::Summary => noted.summaries.push(named),
                        Reason::BeforeHeader | Reason::Comment | Reason::Types => {}
                    }
                    (name, reason.to_string())
                }
                Line::Definition(name) => {
                    let entry = self.read_row(&row, name, layout);
                    if !self.is_chosen(&entry, layout)? {
                        has_chosen = true;
                        (entry.name, "`where` doesn't hold for it".into())
                    } else if layout.spec.skip_incomplete && !entry.missing.is_empty() {
                        let lacking = layout.header.vocabulary.title(entry.missing[0].0);
                        noted.incomplete.push(match &*entry.name {
                            "" => format!("{} (no name)", label()),
                            name => format!("{} ({} has no {lacking})", label(), quoted(name)),
                        });
                        (entry.name, "it is incomplete".into())
                    } else {
                        noted.hidden.extend(row.hidden.then(|| quoted(&entry.name)));
                        if entries.len() < SAMPLED_ROWS {
                            self.look_for_lists(&row, layout, &mut seen);
                        }
                        entries.push(entry);
                        continue;
                    }
                }
            };
            let why = format!("{noun} {} of {} is skipped, as {why}", label(), source.name);
            self.left_out.insert((layout.spec.section, name::normal(&name)), why);
        }
        if let Some((_, span)) =
            layout.spec.filter.as_ref().filter(|_| has_chosen && entries.is_empty())
        {
            return Err(
                Problem::new(format!("`where` holds for no hero of {}", source.name)).at(span)
            );
        }
        self.note_rows(noted, entries.is_empty(), layout);
        if layout.spec.number_repeats {
            self.number_repeats(&mut entries, layout);
        }
        self.define_entries(entries, layout);
        Ok(seen)
    }

    fn look_for_lists(&self, row: &Row, Layout { header, .. }: &Layout, seen: &mut Seen) {
        for role in header.vocabulary.roles() {
            let is_list = |it: &&Arc<Field>| it.basic && matches!(it.kind, Kind::Names(_));
            let Some(field) = header.vocabulary.field(role).filter(is_list) else { continue };
            for cell in row.distinct().filter(|cell| header.is_unknown(cell.column)) {
                let is_defined = |section, name: &str| self.file.defines(section, name);
                let vote = |(section, name): (Section, &str)| {
                    if is_defined(section, name) { 1 } else { -1 }
                };
                let list = field.parse_among(&cell.text, &is_defined);
                *seen.lists.entry((cell.column, role)).or_default() +=
                    list.map_or(-1, |list| field.references(&list).into_iter().map(vote).sum());
            }
        }
    }

    /// A row that lacks what `where` reads is kept, so that its mistake is told.
    fn is_chosen(&self, entry: &Entry, layout: &Layout) -> Result<bool, Problem> {
        let Some((condition, _)) = &layout.spec.filter else { return Ok(true) };
        let mut roles =
            condition.attributes().filter_map(|it| layout.header.vocabulary.role_of_key(it));
        let help =
            "`where` reads attributes: declare a column under [attributes], and write `a.NAME`";
        let holds = || condition.holds(&self.file, &entry.record).map_err(|it| it.help(help));
        Ok(roles.any(|role| entry.lacks(role)) || holds()?)
    }

    fn note_rows(&mut self, noted: Noted, is_empty: bool, layout: &Layout) {
        let (sheet, [noun, other]) = (&layout.header.source.name, layout.header.source.nouns());
        let mark = &*format!(
            "; to skip such a {noun} with no warning, start its cell in the {other} of names with `#`"
        );
        for (items, what, remedy) in [
            (noted.captions, "skipped, with nothing but a name", ""),
            (noted.descriptions, "skipped, as explaining the headings", mark),
            (noted.summaries, "skipped, as summing up the others", ""),
            (noted.incomplete, "skipped as incomplete", ""),
            (noted.hidden, "hidden, but read all the same", ""),
        ] {
            let (count, verb) = (items.len(), if items.len() == 1 { "is" } else { "are" });
            let (rows, list) = (counted(count, noun), listing(items, MOST_NAMED));
            self.notes.extend(
                (count > 0).then(|| format!("{sheet}: {rows} {verb} {what}: {list}{remedy}")),
            );
        }
        if is_empty {
            self.notes.push(format!("{sheet}: it gives no {}", layout.spec.section.key()));
        }
    }

    /// The second `Imp` becomes `Imp 2`, unless something else has that name.
    fn number_repeats(&self, entries: &mut [Entry], layout: &Layout) {
        let mut taken: HashSet<_> = entries.iter().map(|entry| name::normal(&entry.name)).collect();
        let mut last = HashMap::<String, usize>::new();
        for entry in entries.iter_mut().filter(|entry| !entry.name.is_empty()) {
            let name = name::normal(&entry.name);
            let number = last.entry(name.clone()).and_modify(|number| *number += 1).or_insert(1);
            while *number > 1 {
                entry.name = format!("{name} {number}");
                if !self.file.defines(layout.spec.section, &entry.name)
                    && taken.insert(entry.name.clone())
                {
                    break;
                }
                *number += 1;
            }
        }
    }

    fn define_entries(&mut self, mut entries: Vec<Entry>, layout: &Layout) {
        let (section, count) = (layout.spec.section, entries.len());
        for column in &layout.header.columns {
            self.refer_to_column(column, &entries, layout);
        }
        let mut faults = ByCause::default();
        for (index, mut entry) in entries.drain(..).enumerate() {
            let sound = entry.mistakes.is_empty() && entry.missing.is_empty();
            let has_name = !entry.name.is_empty()
                && !entry.mistakes.iter().any(|mistake| mistake.0 == Some(Role::Name));
            // Several wrong cells right under the header may be a second row of headings.
            let may_explain =
                index == 0 && entry.mistakes.len() > 1 && !layout.header.source.is_json();
            for (role, place, mut problem) in std::mem::take(&mut entry.mistakes) {
                if may_explain {
                    let [noun, _] = layout.header.source.nouns();
                    problem = problem.help(format!(
                        "if this {noun} explains the headings, start its name with `#`"
                    ));
                }
                faults.add(Cause::Cell(role), &entry, place, || {
                    problem.at(&entry.origin.line.span(place))
                });
            }
            if let Some(&(_, place)) = entry.missing.first() {
                let fault = if entry.name.is_empty() { Cause::Nameless } else { Cause::Incomplete };
                faults.add(fault, &entry, place, || incomplete(&entry, layout));
            }
            if !has_name {
                self.incomplete = true;
                continue;
            }
            let (key, span) =
                ((section, name::normal(&entry.name)), entry.origin.line.span(entry.name_place));
            if let Some(first) = self.origins.rows.get(&key).and(self.origins.names.get(&key)) {
                faults.add(Cause::Repeated, &entry, entry.name_place, || {
                    let remedy = layout.header.remedy("number_repeats = true");
                    Problem::new(format!("{} {} is defined twice", section.noun(), quoted(&key.1)))
                        .at(&span)
                        .marking(first, "also defined here")
                        .help(format!("rename one, join two headings as the `name` under `columns`, or write {remedy}"))
                });
                continue;
            }
            self.define(section, &entry.name, &span, entry.record, sound);
            self.origins.rows.insert(key, entry.origin);
        }
        faults.into_problems(count, layout).into_iter().for_each(|it| self.problems.add(it));
    }

    /// Notes a column's formulas, and the names that it lists. If none of those is defined,
    /// the mistake is the column's.
    fn refer_to_column(&mut self, column: &Column, entries: &[Entry], layout: &Layout) {
        let header = &layout.header;
        let Some(field) = header.vocabulary.field(column.role) else { return };
        let values =
            || entries.iter().filter_map(|entry| Some((entry, entry.record.get(&field.key)?)));
        let section = if let Kind::Names(section) = field.kind { section } else { Section::Powers };
        let listed = values().flat_map(|(_, value)| field.references(value));
        let names = sorted_set(listed.map(|(_, name)| name));
        let are_numbers = !names.is_empty() && names.iter().all(|name| is_number(name));
        // What a summon or a status names may be in a sheet that is still to come.
        if (are_numbers || names.len() > MOST_ALIKE)
            && field.basic
            && !self.incomplete
            && !names.iter().any(|name| self.file.defines(section, name))
        {
            let (place, [_, noun], key) = (column.places[0], header.source.nouns(), section.key());
            let title = format!(
                "{noun} {} is read as a list of {key}, but names none that is defined",
                quoted(header.row.get(place))
            );
            let problem = Problem::new(title)
                .at(&header.line.span(place))
                .help(format!("it holds {}", all_of(names.iter().map(|name| &**name))));
            let problem = if are_numbers {
                problem
            } else {
                problem.help(format!("define them under [{key}], or in a sheet of {key}"))
            };
            return self.problems.add(problem.help(if_it_is_something_else(column.role, layout)));
        }
        let refers =
            |value: &Value| value.formula().is_some() || !field.references(value).is_empty();
        for (entry, value) in values().filter(|(_, value)| refers(value)) {
            let place = entry.origin.columns.iter().find(|(other, _)| other.key == field.key);
            if let Some(&(_, place)) = place {
                self.refer_to_all(field, value, &entry.origin.line.span(place));
            }
        }
    }
}

fn incomplete(entry: &Entry, layout: &Layout) -> Problem {
    let (header, [noun, _]) = (&layout.header, layout.header.source.nouns());
    let titles = entry.missing.iter().map(|&(role, _)| header.vocabulary.title(role));
    let title = match &*entry.name {
        "" => format!("this {noun} has no name"),
        name => {
            let (kind, missing) =
                (layout.spec.section.noun(), all_of(titles).replace("` and `", "` or `"));
            format!("{kind} {} has no {missing}", quoted(name))
        }
    };
    let skip = header.remedy("skip_incomplete = true");
    let problem = Problem::new(title)
        .at(&entry.origin.line.span(entry.missing[0].1))
        .help(format!("fill it in, or skip all such {noun}s: {skip}"));
    match entry.missing[0].0 {
        Role::Name => problem,
        role => {
            let defaults = format!("defaults = {{ {} = VALUE }}", header.vocabulary.title(role));
            problem.help(format!("or give empty cells a value: {}", header.remedy(&defaults)))
        }
    }
}
