//! `run` and `sweep` for library users.

use super::{Job, SweepRequest};
use crate::setting::{Design, Grid};
use crate::{Destination, Result, Results, Simulator, Stored};

/// Who wins, how often, how fast, and who does the damage?
#[derive(Clone, Debug)]
pub struct Run {
    design: Design,
    request: SweepRequest,
}

impl Run {
    pub fn new(design: &Design) -> Self {
        Self { design: design.clone(), request: SweepRequest::default() }
    }

    fn job(&self, _: &Simulator) -> Result<Job> {
        Job::new(&self.design, Grid::single(&self.design)?, &self.request)
    }
}

/// How do the results change with these settings?
#[derive(Clone, Debug)]
pub struct Sweep {
    design: Design,
    request: SweepRequest,
    axes: Vec<String>,
    zip: bool,
    budget: Option<f64>,
}

impl Sweep {
    /// Without [`Self::vary`], it plays the scenario's own `[[sweep]]`.
    pub fn new(design: &Design) -> Self {
        Self {
            design: design.clone(),
            request: SweepRequest::default(),
            axes: Vec::new(),
            zip: false,
            budget: None,
        }
    }

    /// Adds an axis, written `PATH=VALUES` as for `--vary`.
    #[must_use]
    pub fn vary(mut self, axis: impl Into<String>) -> Self {
        self.axes.push(axis.into());
        self
    }

    /// Moves the axes together instead of making a full grid.
    #[must_use]
    pub fn zip(self, zip: bool) -> Self {
        Self { zip, ..self }
    }

    /// The most that a loadout may cost, on an axis written `heroes.NAME.equipment=*`.
    #[must_use]
    pub fn budget(self, budget: f64) -> Self {
        Self { budget: Some(budget), ..self }
    }

    fn job(&self, simulator: &Simulator) -> Result<Job> {
        let grid =
            simulator.install(|| Grid::within(&self.design, &self.axes, self.zip, self.budget))?;
        Job::new(&self.design, grid, &self.request)
    }
}

macro_rules! shared_options {
    ($($builder:ident),*) => {$(
        impl $builder {
            /// Battles to play, for each variant: 100,000 unless set. With a precision it is the cap, and
            /// 100 million unless set.
            #[must_use]
            pub fn battles(mut self, battles: u64) -> Self {
                self.request.battles = Some(battles);
                self
            }

            /// Stops each point once its `win_rate_a` interval is within ± this fraction.
            #[must_use]
            pub fn precision(mut self, precision: f64) -> Self {
                self.request.precision = Some(precision);
                self
            }

            /// Makes only the named tables, which is faster.
            #[must_use]
            pub fn tables(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
                self.request.tables = Some(names.into_iter().map(Into::into).collect());
                self
            }

            /// Adds the `battles` table, with a row for every battle.
            #[must_use]
            pub fn per_battle(mut self, per_battle: bool) -> Self {
                self.request.per_battle = per_battle;
                self
            }

            /// Fails before any battle is played if an option or a point is not valid.
            pub fn play(&self, simulator: &Simulator) -> Result<Results> {
                self.job(simulator)?.play(&self.design, simulator)
            }

            /// Streams the tables to a folder, with a checkpoint about once a second. If the folder
            /// holds an unfinished attempt at the same study, it goes on from there.
            pub fn play_into(&self, out: &Destination, simulator: &Simulator) -> Result<Stored> {
                self.job(simulator)?.store(&self.design, out, simulator)
            }
        }
    )*};
}

shared_options!(Run, Sweep);
