//! The axes of a sweep as the tables show them, which in a shard is less than was asked for.

use std::collections::HashMap;

use crate::Result;
use crate::report::plot::{Axis, TickStyle};
use crate::stats::Sorting;
use crate::store::Stored;
use crate::table::{Cell, POINT, PointTable, StoredRow, TableRow, Tables};
use crate::words::{exact, grouped, printable};

/// One direction in which the points differ: an axis, or all of the axes under `--zip`.
pub struct Dimension {
    pub title: String,
    columns: Vec<String>,
    file_value: Option<String>,
    /// Rising. Empty if the values are names.
    numbers: Vec<f64>,
    /// Each with its place in the sweep's order.
    names: HashMap<String, usize>,
}

pub struct Dimensions {
    /// Those with more than one value.
    pub all: Vec<Dimension>,
    /// `path = value` for each of the others.
    pub fixed: Vec<String>,
    pub points: u64,
}

impl Dimensions {
    pub fn read(stored: &Stored) -> Result<Self> {
        let findings = &stored.manifest().findings;
        let alone = findings
            .axes
            .iter()
            .map(|axis| Dimension::new(vec![axis.path.clone()], axis.file_value.clone()));
        let mut found = Self::gather(stored, alone.collect())?;
        if findings.zipped && found.all.len() > 1 {
            let paths: Vec<_> = found.all.iter().map(|one| one.columns[0].clone()).collect();
            let first = found.all.swap_remove(0);
            found.all = if first.numbers.len() as u64 == found.points {
                let title = format!("{} (with {})", first.title, printable(&paths[1..].join(", ")));
                vec![Dimension { title, ..first }]
            } else {
                Self::gather(stored, vec![Dimension::new(paths, None)])?.all
            };
        }
        Ok(found)
    }

    fn gather(stored: &Stored, mut all: Vec<Dimension>) -> Result<Self> {
        let (mut points, mut last) = (0, None);
        let columns: Vec<_> = all.iter().flat_map(|one| one.columns.clone()).collect();
        let columns: Vec<_> = columns.iter().map(String::as_str).chain([POINT.name]).collect();
        // The shortest first.
        let tables = [PointTable::Summary, PointTable::Rounds].into_iter().chain(PointTable::all());
        if let Some(table) = tables.map(PointTable::name).find(|table| stored.has(table)) {
            stored.each_record(table, &columns, |record| {
                let point = record.get(POINT)?;
                if last.replace(point) != Some(point) {
                    points += 1;
                    all.iter_mut().try_for_each(|one| one.meet(record))?;
                }
                Ok(())
            })?;
        }
        all.iter_mut().for_each(Dimension::settle);
        let (all, single): (Vec<_>, Vec<_>) = all.into_iter().partition(|one| one.len() > 1);
        let fixed = single
            .iter()
            .flat_map(|one| Some(format!("{} = {}", one.title, one.slots(1).labels.pop()?)));
        Ok(Self { all, fixed: fixed.collect(), points })
    }

    /// Shows `visit` each row of a table, with the place of its point along each dimension.
    pub fn each<T: TableRow>(
        &self,
        stored: &Stored,
        mut visit: impl FnMut(&[usize], T) -> Result<()>,
    ) -> Result<()> {
        let (mut places, mut point) = (None, None);
        stored.each_record(T::DECLARED.name, &[], |record| {
            let current = record.get(POINT)?;
            if point.replace(current) != Some(current) {
                let found =
                    self.all.iter().map(|one| one.place(record)).collect::<Result<Vec<_>>>();
                // After a kill, one table may be some points ahead of the others.
                places = if stored.manifest().complete { Some(found?) } else { found.ok() };
            }
            places.as_ref().map_or(Ok(()), |places| visit(places, T::read(record)?))
        })
    }
}

impl Dimension {
    fn new(columns: Vec<String>, file_value: Option<String>) -> Self {
        let title = printable(&columns.join(", "));
        Self { title, columns, file_value, numbers: Vec::new(), names: HashMap::new() }
    }

    fn name_in(&self, record: StoredRow) -> String {
        let names = self.columns.iter().map(|column| record.cell(column).to_string());
        printable(&names.collect::<Vec<_>>().join(", "))
    }

    fn number_in(&self, record: StoredRow) -> Result<f64> {
        let number = record.cell(&self.columns[0]).number();
        Ok(number.ok_or_else(|| record.not("a number", &self.columns[0]))? + 0.0)
    }

    fn meet(&mut self, record: StoredRow) -> Result<()> {
        let column = &self.columns[0];
        let is_name =
            self.columns.len() > 1 || matches!(record.cell(column), Cell::Text(_) | Cell::Bool(_));
        if is_name && self.numbers.is_empty() {
            let next = self.names.len();
            self.names.entry(self.name_in(record)).or_insert(next);
        } else {
            let number = self.number_in(record)?;
            // Dropping repeats before growing keeps this near the size of the axis, not the grid.
            if self.numbers.len() == self.numbers.capacity() {
                self.settle();
                self.numbers.reserve(self.numbers.len());
            }
            self.numbers.push(number);
        }
        Ok(())
    }

    fn settle(&mut self) {
        self.numbers.sort_rising(|&it| it);
        self.numbers.dedup();
    }

    fn place(&self, record: StoredRow) -> Result<usize> {
        let column = &self.columns[0];
        let found = if self.is_numeric() {
            let number = self.number_in(record)?;
            self.numbers.binary_search_by(|other| other.total_cmp(&number)).ok()
        } else {
            self.names.get(&self.name_in(record)).copied()
        };
        found.ok_or_else(|| record.not("a value that the other tables have", column))
    }

    pub fn is_numeric(&self) -> bool {
        !self.numbers.is_empty()
    }

    pub fn len(&self) -> usize {
        if self.is_numeric() { self.numbers.len() } else { self.names.len() }
    }

    /// The number at a place along a numeric dimension.
    pub fn number(&self, place: usize) -> f64 {
        self.numbers[place]
    }

    /// At most `most` slots: neighbouring numbers share one, and further names are left out.
    pub fn slots(&self, most: usize) -> AxisSlots {
        let file_value = self.file_value.as_deref();
        if !self.is_numeric() {
            let mut names: Vec<_> = self.names.iter().filter(|(_, place)| **place < most).collect();
            names.sort_on(|(_, place)| **place);
            let labels: Vec<_> = names.into_iter().map(|(name, _)| name.clone()).collect();
            let title = match self.len() {
                all if all > most => {
                    format!("{} (the first {most} of {})", self.title, grouped(all as u64))
                }
                _ => self.title.clone(),
            };
            let file_value = labels.iter().position(|label| Some(label.as_str()) == file_value);
            return AxisSlots::listing(&title, labels, file_value);
        }
        let share = self.len().div_ceil(most);
        let groups = || self.numbers.chunks(share).map(|group| (group[0], group[group.len() - 1]));
        let label = |(from, to)| {
            if from == to { exact(from) } else { format!("{} to {}", exact(from), exact(to)) }
        };
        let is_whole = self.numbers.iter().all(|number| number.fract() == 0.0);
        let axis = Axis::over(
            &self.title,
            if is_whole { TickStyle::Whole } else { TickStyle::Real },
            self.numbers.iter().copied(),
        );
        AxisSlots {
            middles: groups().map(|(from, to)| (from + to) / 2.0).collect(),
            labels: groups().map(label).collect(),
            file_value: file_value.and_then(|text| text.parse().ok()),
            axis,
            share,
        }
    }
}

/// The places at which a dimension is drawn.
pub struct AxisSlots {
    pub axis: Axis,
    /// Where each is on the axis.
    pub middles: Vec<f64>,
    pub labels: Vec<String>,
    /// Where on the axis the scenario's own value is. It may lie outside.
    pub file_value: Option<f64>,
    /// How many of the dimension's values go to one slot.
    pub share: usize,
}

impl AxisSlots {
    fn listing(title: &str, labels: Vec<String>, file_value: Option<usize>) -> Self {
        Self {
            axis: Axis::names(title, labels.clone()),
            middles: (0..labels.len()).map(|slot| slot as f64).collect(),
            labels,
            file_value: file_value.map(|slot| slot as f64),
            share: 1,
        }
    }

    pub fn len(&self) -> usize {
        self.middles.len()
    }

    pub fn are_named(&self) -> bool {
        matches!(self.axis.unit, TickStyle::Names(_))
    }

    /// The slot of a place along the dimension.
    pub fn of(&self, place: usize) -> Option<usize> {
        Some(place / self.share).filter(|slot| *slot < self.len())
    }

    /// A slot's label, which says if it is the scenario's own.
    pub fn row_label(&self, slot: usize) -> String {
        let is_own = self.file_value == Some(self.middles[slot]);
        format!("{}{}", self.labels[slot], if is_own { " (in the file)" } else { "" })
    }
}
