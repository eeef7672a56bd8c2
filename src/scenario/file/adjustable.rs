//! What may change and what may not, as the user wrote it.

use crate::diagnostic::Span;
use crate::error::option;

/// Patterns as the user wrote them, each with where.
#[derive(Clone, Debug, Default)]
pub(crate) struct BalanceTable {
    pub adjust: Vec<(String, Span)>,
    pub lock: Vec<(String, Span)>,
}

impl BalanceTable {
    /// `adjust` replaces this one's list, and `lock` adds to its.
    pub fn with(&self, adjust: &[String], lock: &[String]) -> Self {
        let given = |flag: String, texts: &[String]| -> Vec<_> {
            texts.iter().map(|text| (text.clone(), Span::argument(&flag, text))).collect()
        };
        Self {
            adjust: if adjust.is_empty() {
                self.adjust.clone()
            } else {
                given(option("adjust"), adjust)
            },
            lock: [self.lock.clone(), given(option("lock"), lock)].concat(),
        }
    }
}
