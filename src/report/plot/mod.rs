//! The kinds of plot, on plain data. They know nothing of battles or tables.

mod axis;
mod chart;
mod graph;
mod heat;
mod layer;
mod panels;
mod rows;
mod title;

pub use axis::{Axis, TickStyle};
pub use chart::{Chart, Swatch};
pub use graph::Graph;
pub use heat::{ColorBar, HeatMap};
pub use layer::{Block, Layer};
pub use panels::{Panel, Panels};
pub use rows::{Mark, PlotCell, PlotColumn, PlotRow, RowPlot};

use super::canvas::Picture;

/// Two places along one direction.
pub type Span = (f64, f64);

/// Something that fills a given width and takes the height that it needs.
pub trait Plot {
    /// Draws across `span` from `top` down, and returns the bottom.
    fn draw(&self, picture: &mut Picture, span: Span, top: f64) -> f64;
}
