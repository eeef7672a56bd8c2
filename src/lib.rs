//! Game balance by simulation: millions of seeded battles between two teams of heroes.
//!
//! A [`Design`] is a scenario file. A study, such as [`Run`], [`Sweep`] or [`Tune`], asks a
//! question of it, a [`Simulator`] plays the battles, and the [`Results`] hold the answer as
//! sentences and as polars data frames. Nothing is written to disk until [`Results::save`] is
//! given a [`Destination`]. [`Sweep::play_into`] writes as it goes instead, and resumes.
//! [`Results::draw`] and [`Stored::draw`] make the charts and the page.
//!
//! ```
//! use fairfight::{Design, Simulator, Sweep};
//!
//! let design = Design::parse(
//!     r#"
//!     heroes.knight = { strength = 60, endurance = 50, agility = 50, speed = 50 }
//!     heroes.rogue = { strength = 50, endurance = 50, agility = 50, speed = 50 }
//!     teams = { a = ["knight"], b = ["rogue"] }
//!     "#,
//! )?;
//! let sweep = Sweep::new(&design).vary("heroes.rogue.agility=50..58").battles(10_000);
//! let results = sweep.play(&Simulator::new().with_seed(1))?;
//!
//! assert!(results.verdict().contains("crosses 50%"));
//! assert_eq!(results.table("summary").unwrap().height(), 9);
//! # Ok::<(), fairfight::Error>(())
//! ```

// Each module uses only those above it.

mod words;

mod error;

mod diagnostic;

mod formula;

pub mod model;

mod stats;

mod engine;

mod goal;

mod value;

mod sheet;

mod scenario;

mod setting;

mod patch;

mod starter;

mod batch;

mod table;

mod verdicts;

mod store;

mod study;

mod report;

#[doc(hidden)]
pub mod cli;

pub use batch::{Progress, Simulator};
pub use engine::Engine;
pub use error::{Error, InputError, Result};
/// The version of polars that the tables are frames of.
pub use polars;
pub use report::{ChartFormat, Report};
pub use setting::Design;
pub use store::{Destination, Results, Stored, TableFormat};
pub use study::answers::{Best, Compare, Robustness, Tournament, Tune, Verify, Weights};
pub use study::balance::Balance;
pub use study::coach::Coach;
pub use study::replay::Replay;
pub use study::sweep::{Run, Sweep};
