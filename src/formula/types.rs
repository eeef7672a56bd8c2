//! The three types of value.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Number,
    Truth,
    /// With the numbers of the labels that it can be.
    Label(Arc<[usize]>),
    /// A member of a group, who can only be compared with another.
    Someone,
}

impl Type {
    pub(super) fn noun(&self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Truth => "a truth value",
            Self::Label(_) => "a label",
            Self::Someone => "a member",
        }
    }
}
