//! The `[sheets]` table: one definition from each row.
//!
//! `spec` is what the scenario says of a sheet. `vocabulary` and `header` say what each column
//! means, and `line` which rows count. `rows` defines them, by way of `entry` and `cell`.

mod cell;
mod entry;
mod header;
mod line;
mod rows;
mod spec;
mod vocabulary;

use std::path::Path;
use std::sync::Arc;

pub(crate) use cell::parse_cell;
pub(crate) use header::Header;
use header::ShortForm;
pub(crate) use line::Line;
use rows::Seen;
pub(super) use spec::Spec;
use vocabulary::Column;
pub(crate) use vocabulary::{Role, Vocabulary};

use super::node::Node;
use super::{Reader, disk, late_section};
use crate::diagnostic::{Problem, Span};
use crate::scenario::file::origin::SheetReading;
use crate::sheet::{Notation, Reason, Request, Row, Table, is_number};
use crate::stats::Sorting;
use crate::value::Value;
use crate::value::kind::{Field, Kind};
use crate::value::name::Section;
use crate::words::{MOST_LISTED, all_of, listing, printable, quoted};

/// What games usually pay for powers with.
const RESOURCES: [&str; 8] = ["mana", "energy", "stamina", "rage", "ammo", "mp", "ap", "sp"];

/// What reading a sheet's rows needs to know.
struct Layout<'a> {
    spec: &'a Spec,
    header: Header<'a>,
    defaults: Vec<(Role, Value)>,
    reading: Arc<SheetReading>,
}

impl Reader {
    /// Only notes the sheets: what their columns and lists mean depends on all else that is defined.
    pub(super) fn note_sheets(&mut self, table: &Node, folder: &Path) {
        let known = self.problems.len();
        for (key, node) in self.entries(table, &Section::ALL.map(Section::key)) {
            late_section(key).into_iter().for_each(|it| self.note_sheet(it, &node, folder));
        }
        self.incomplete |= self.problems.len() > known;
    }

    pub(super) fn note_sheet(&mut self, section: Section, node: &Node, folder: &Path) {
        let specs = self.specs(section, node, folder);
        self.sheets.extend(specs);
    }

    /// Powers come first, then the equipment and heroes that list them.
    pub(super) fn read_sheets(&mut self) {
        let mut specs = std::mem::take(&mut self.sheets);
        specs.sort_on(|spec| spec.section);
        for spec in specs {
            let outcome = self.read_sheet(&spec).map_err(|problem| problem.at(&spec.file.1));
            self.incomplete |= self.problems.keep(outcome) != Some(true);
        }
    }

    /// Whether its rows could be read.
    fn read_sheet(&mut self, spec: &Spec) -> Result<bool, Problem> {
        let (file, tab) = disk::file_and_tab(&spec.file.0, &spec.folder);
        let (path, identity) = disk::locate(file, &spec.folder)?;
        let mut reading = identity.into_os_string();
        reading.push(format!("#{tab:?}{:?}", spec.table));
        if !self.done.insert((reading.into(), Some(spec.section))) {
            return Ok(true);
        }
        let known = self.problems.len();
        let (mut vocabulary, defaults) = self.vocabulary(spec);
        if self.problems.len() > known || self.problems.is_full() {
            return Ok(false);
        }
        let request = Request { path: &path, tab, encoding: spec.encoding };
        let bytes = disk::read_bytes(&path)?;
        let mut table = Table::read(request, &bytes, &vocabulary)?;
        self.origins.keep(&path, bytes, None);
        if !vocabulary.knows_later_keys {
            vocabulary.knows_later_keys = shows_later_keys(&mut table, &mut vocabulary);
        }
        self.notes.append(&mut table.warnings);
        let short_form = ShortForm { file: &spec.file.0, is_listed: spec.is_listed };
        let short_form = spec.table.is_none().then_some(short_form);
        let header = Header::new(&mut table, &vocabulary, short_form);
        let problems = header_problems(spec, &header);
        if !problems.is_empty() {
            problems.into_iter().for_each(|problem| self.problems.add(problem));
            return Ok(false);
        }
        self.note_surroundings(&table.left_out, &header);
        let places =
            |role| Some((vocabulary.field(role)?.key.clone(), header.places(role).to_vec()));
        let reading = Arc::new(SheetReading {
            header: header.line.clone(),
            places: vocabulary.roles().filter_map(places).collect(),
            filter: spec.filter.as_ref().map(|(condition, _)| condition.clone()),
        });
        let layout = Layout { spec, header, defaults, reading };
        let seen = self.read_rows(table, &layout)?;
        for (heading, span) in spec.columns.iter().flat_map(|(_, headings)| headings) {
            let is_void = |place: &usize| {
                layout.header.row.cell(*place).is_none() && !seen.filled.contains(place)
            };
            if heading.find(&layout.header.row).iter().any(is_void) {
                let title = format!("the sheet has nothing at {}", quoted(heading.text()));
                self.problems.add(Problem::new(title).at(span));
            }
        }
        self.note_unused(seen, &layout);
        Ok(true)
    }

    /// The section's keys, and those under `let` and `once` that the table names.
    fn readable_fields(&self, spec: &Spec) -> Vec<Arc<Field>> {
        let keys = self.file.keys.of(spec.section);
        let mut fields = keys.to_vec();
        let named = spec.columns.iter().map(|it| &it.0).chain(spec.defaults.iter().map(|it| &it.0));
        for field in named.filter_map(|(key, _)| keys.find(key)) {
            if fields.iter().all(|other| other.key != field.key) {
                fields.push(field);
            }
        }
        fields
    }

    fn vocabulary(&mut self, spec: &Spec) -> (Vocabulary, Vec<(Role, Value)>) {
        let mut vocabulary = Vocabulary::new(spec.section, self.readable_fields(spec));
        let is_later = |said: &(String, Span)| {
            self.file.keys.of(spec.section).find(&said.0).is_some_and(|field| field.yields)
        };
        vocabulary.knows_later_keys =
            self.file.has_later_keys() || spec.columns.iter().any(|(key, _)| is_later(key));
        let game = &self.file.glossary.game;
        for (number, it) in game.attributes().iter().enumerate() {
            let is_resource = it.is_pool || RESOURCES.contains(&it.name.to_lowercase().as_str());
            let roles =
                ["effect", "cost"].map(|key| vocabulary.role_of_key(&format!("{key}.{}", it.name)));
            if let ([Some(effect), Some(cost)], true) =
                (roles, is_resource && number != game.health())
            {
                vocabulary.costly.push([effect, cost]);
            }
        }
        vocabulary.ignored = spec.ignore.iter().map(|(heading, _)| heading.clone()).collect();
        for (key, headings) in &spec.columns {
            let Some(role) = self.problems.keep(role_of(&vocabulary, key)) else { continue };
            let is_joined = role == Role::Name || vocabulary.is_list(role);
            if headings.is_empty() || (headings.len() > 1 && !is_joined) {
                let problem = Problem::new(format!("{} needs one heading", quoted(&key.0)));
                self.problems
                    .add(problem.at(&key.1).help("only a name or a list can join several"));
            }
            vocabulary.mapped.push((role, headings.iter().map(|said| said.0.clone()).collect()));
        }
        let mut defaults = Vec::new();
        for (key, (text, span)) in &spec.defaults {
            let Some(role) = self.problems.keep(role_of(&vocabulary, key)) else { continue };
            let Some(field) = vocabulary.field(role).cloned() else {
                self.problems.add(Problem::new("a name has no default").at(&key.1));
                continue;
            };
            let value =
                self.cell_value(&field, text, Notation::PLAIN).map_err(|problem| problem.at(span));
            if let Some(value) = self.problems.keep(value) {
                self.refer_to_all(&field, &value, span);
                vocabulary.defaulted.push(role);
                defaults.push((role, value));
            }
        }
        (vocabulary, defaults)
    }

    fn note_surroundings(&mut self, left_out: &[(Row, Reason)], header: &Header) {
        let (source, [row, column]) = (&header.source, header.source.nouns());
        let name = &source.name;
        let has_numbers = |row: &&Row| header.all_places().any(|place| is_number(row.get(place)));
        let above = left_out.iter().filter(|it| it.1 == Reason::BeforeHeader).map(|it| &it.0);
        let mut full = above.filter(|row| row.distinct().count() > 2);
        if let Some(skipped) = full.find(has_numbers).map(|it| source.row_label(it.index)) {
            self.notes
                .push(format!("{name}: {row} {skipped} is skipped, as it is before the header"));
        }
        if let Some(place) = header.presumed_names.filter(|_| row == "row") {
            let label = source.column_label(place);
            self.notes
                .push(format!("{name}: {column} {label} has no heading, and is read as the names"));
        }
    }

    /// Warns of columns that nothing reads, though they name powers or items.
    fn note_unread_lists(&mut self, lists: &[(Role, Option<usize>)], header: &Header) {
        if lists.is_empty() {
            return;
        }
        let (name, [_, noun]) = (&header.source.name, header.source.nouns());
        let roles = header.vocabulary.roles().filter(|role| lists.iter().any(|it| it.0 == *role));
        let what = listing(roles.clone().map(|role| header.vocabulary.title(role)), MOST_LISTED);
        let read =
            roles.flat_map(|role| header.places(role).iter().map(move |&it| (role, Some(it))));
        let remedy = header.columns_remedy(&Vec::from_iter(read.chain(lists.iter().copied())));
        let headings = all_of(lists.iter().filter_map(|it| Some(header.row.get(it.1?))));
        let subject = match lists.len() {
            1 => format!("{noun} {headings} is not used, but names {what}; to read it"),
            _ => format!("{noun}s {headings} are not used, but name {what}; to read them"),
        };
        self.notes.push(printable(&format!("{name}: {subject}, write {remedy}")));
    }

    /// Warns of the columns that nothing reads.
    fn note_unused(&mut self, Seen { mut filled, lists }: Seen, layout: &Layout) {
        let header = &layout.header;
        let (name, [_, noun]) = (&header.source.name, header.source.nouns());
        filled.extend(header.row.cells.iter().map(|cell| cell.column));
        filled.retain(|&column| header.is_unknown(column));
        let mut entries = Vec::new();
        for ((column, role), _) in lists.into_iter().filter(|(_, votes)| *votes > 0) {
            entries.extend(filled.remove(&column).then_some((role, Some(column))));
        }
        self.note_unread_lists(&entries, header);
        if filled.is_empty() {
            return;
        }
        let vocabulary = header.vocabulary;
        let is_unfed = |role: &Role| {
            let is_score = |key: &str| self.file.glossary.game.number_of(key).is_some();
            vocabulary.field(*role).is_some_and(|field| is_score(&field.key))
                && header.places(*role).is_empty()
                && !vocabulary.defaulted.contains(role)
        };
        let unfed = match all_of(vocabulary.roles().filter(is_unfed).map(|it| vocabulary.title(it)))
        {
            none if none.is_empty() => none,
            keys => format!("no {noun} gives {keys}, so if one should, name it under `columns`; "),
        };
        let describe = |&column: &usize| match header.row.get(column) {
            "" => format!("{} (no heading)", header.source.column_label(column)),
            heading => quoted(heading),
        };
        let mut described: Vec<_> = filled.iter().map(describe).collect();
        described.dedup();
        let (plural, verb) = if described.len() == 1 { ("", "is") } else { ("s", "are") };
        let list = listing(described, MOST_LISTED);
        self.notes.push(printable(&format!(
            "{name}: {noun}{plural} {list} {verb} not used; {unfed}mark notes with `#` before the heading, or under `ignore` in the sheet's table"
        )));
        let later = filled.iter().filter_map(|&column| {
            let role = vocabulary.any_role(header.row.get(column))?;
            (!vocabulary.is_offered(role)).then_some((role, Some(column)))
        });
        let later = Vec::from_iter(later);
        if let (Some(note), false) = (self.notes.last_mut(), later.is_empty()) {
            let keys = all_of(later.iter().map(|&(role, _)| vocabulary.title(role)));
            *note +=
                &printable(&format!("; to read {keys}, write {}", header.columns_remedy(&later)));
        }
    }
}

/// An older sheet may have a column `Area` or `Vital` for something else, but hardly an event or a
/// formula of someone's scores under such a heading.
fn shows_later_keys(table: &mut Table, vocabulary: &mut Vocabulary) -> bool {
    vocabulary.knows_later_keys = true;
    let columns = vocabulary.columns(&table.header).into_iter();
    let later = columns.filter_map(|it| Some((vocabulary.field(it.role)?, it.places)));
    let later = Vec::from_iter(later.filter(|(field, _)| field.yields));
    if later.is_empty() {
        return false;
    }
    let is_telling = |field: &Field, text: &str| match field.parse(text) {
        Ok(Value::Formula(formula)) => {
            formula.names().any(|name| name.starts_with("a.") || name.starts_with("b."))
        }
        Ok(events) => field.kind == Kind::Events && field.default != Some(events),
        Err(_) => false,
    };
    let rows = Vec::from_iter(table.rows.by_ref());
    let shows = rows.iter().flatten().any(|row| {
        later.iter().any(|(field, places)| places.iter().any(|&it| is_telling(field, row.get(it))))
    });
    table.rows = (Box::new(rows.into_iter()) as Box<dyn Iterator<Item = _>>).peekable();
    shows
}

fn role_of(vocabulary: &Vocabulary, (key, span): &(String, Span)) -> Result<Role, Problem> {
    vocabulary.role_of_key(key).ok_or_else(|| {
        let titles = vocabulary.roles().map(|role| vocabulary.title(role));
        let problem = Problem::unknown(["key", "keys here"], key, titles).at(span);
        problem.help("the key comes first, as in name = \"Unit\"")
    })
}

/// A heading that the scenario names wrongly would only bring more errors.
fn header_problems(spec: &Spec, header: &Header) -> Vec<Problem> {
    let mapped = spec.columns.iter().flat_map(|((key, _), headings)| {
        headings.iter().map(|said| (said, header.vocabulary.role_of_key(key)))
    });
    let named = mapped.chain(spec.ignore.iter().map(|said| (said, None)));
    let problems: Vec<_> = named
        .filter_map(|((heading, span), role)| Some(header.problem_with(heading, role)?.at(span)))
        .collect();
    if problems.is_empty() { header.problems() } else { problems }
}
