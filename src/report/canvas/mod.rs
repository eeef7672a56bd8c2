//! Pictures as lists of shapes and labels, and their painting by plotters as PNG or SVG.
//!
//! Laying out first and painting afterwards lets every label be measured before it is placed,
//! and gives both formats one layout.

mod font;
mod paint;
pub mod palette;
mod picture;
mod png;
mod svg;
mod system_fonts;

pub use font::Font;
pub use palette::Color;
pub use picture::{Align, Label, Picture, Point, Rect};
