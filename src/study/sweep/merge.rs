//! Joins the shards of one sweep into the result that one machine would have written.

use std::cell::OnceCell;
use std::collections::VecDeque;

use super::Options;
use super::backfill::Backfill;
use super::playing::TableFiles;
use crate::setting::Design;
use crate::store::{Folder, JournalReader, ShardFolder, Shards, Wave};
use crate::table::{Point, Shard};
use crate::value::Value;
use crate::verdicts::Findings;
use crate::{Result, Simulator};

const ROWS_A_WRITE: usize = 1 << 15;

impl Options {
    /// Writes the tables of the sweep with these options from its shards.
    pub fn merge(&self, shards: &Shards, folder: &mut Folder, simulator: &Simulator) -> Result<()> {
        let mut sources = shards.parts.iter().map(ShardReader::open).collect::<Result<Vec<_>>>()?;
        let (manifest, design) = (&shards.manifest, OnceCell::new());
        let scenario_of = &|point: &Point| {
            let mut design: Design = match design.get() {
                Some(design) => Design::clone(design),
                None => Design::parse(&manifest.scenario_toml)
                    .map(|parsed| design.get_or_init(|| parsed).clone())?,
            };
            for (axis, value) in self.axes.iter().zip(&point.values) {
                design = design.with(&design.path(&axis.path)?, &Value::Text(value.to_string()))?;
            }
            design.scenario()
        };
        let backfill = Backfill { options: self, simulator, scenario_of };
        let opening = sources[0].opening.clone();
        folder.describe(self.table_specs(), opening.clone())?;
        let mut files = TableFiles::create(folder, self)?;
        for index in 0..self.points {
            let owner = Shard::owning(index, sources.len() as u64);
            loop {
                simulator.check_not_stopped()?;
                let piece = sources[owner.index as usize - 1].next_piece(index, &backfill)?;
                let is_last = matches!(piece, Piece::Finished(_));
                match piece {
                    Piece::Records(point) => files.collector.add_records(&point),
                    Piece::Finished(point) => files.collector.add_point(point),
                }
                if files.waiting_rows() >= ROWS_A_WRITE {
                    files.flush()?;
                }
                if is_last {
                    break;
                }
            }
        }
        let findings =
            files.collector.summary.findings(opening, None, scenario_of, manifest.study.seed)?;
        files.close()?;
        folder.commit(findings, &Vec::new())
    }
}

enum Piece {
    Records(Point),
    Finished(Point),
}

struct ShardReader<'a> {
    folder: &'a ShardFolder,
    reader: JournalReader,
    opening: Findings,
    pieces: VecDeque<Piece>,
}

impl<'a> ShardReader<'a> {
    fn open(folder: &'a ShardFolder) -> Result<Self> {
        let mut reader = folder.journal()?;
        let opening = reader.next_frame()?.ok_or_else(|| folder.damaged())?;
        Ok(Self { folder, reader, opening, pieces: VecDeque::new() })
    }

    fn next_piece(&mut self, index: u64, backfill: &Backfill) -> Result<Piece> {
        loop {
            match self.pieces.pop_front() {
                Some(Piece::Records(point) | Piece::Finished(point)) if point.index != index => {
                    return Err(self.folder.damaged());
                }
                Some(piece) => return Ok(piece),
                None => {
                    let mut wave: Wave =
                        self.reader.next_frame()?.ok_or_else(|| self.folder.damaged())?;
                    backfill.restore(&mut wave, self.reader.version())?;
                    self.pieces.extend(wave.finished.into_iter().map(Piece::Finished));
                    self.pieces.extend(wave.early_records.map(Piece::Records));
                }
            }
        }
    }
}
