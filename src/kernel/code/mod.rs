//! Formulas as flat code over registers, which both vector engines run. All that one step of the
//! rules works out is one piece of code: it reads each input once, and leaves out what the
//! scenario's bounds settle.

mod builder;
mod run;
mod writer;

pub use builder::{Code, Read};
pub use run::{Addresses, Values, WIDTH};
pub use writer::{Writer, output};
