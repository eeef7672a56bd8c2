//! Numbers, lists and names as English. Any module may use this one, and it uses none.

mod figures;
mod prose;
mod text;

pub(crate) use figures::*;
pub(crate) use prose::*;
pub(crate) use text::*;
