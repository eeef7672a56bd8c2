//! The `[balance]` table.

use super::Reader;
use super::node::Node;
use crate::scenario::file::adjustable::Freedom;

impl Reader {
    pub(super) fn read_freedom(&mut self, table: &Node) -> Freedom {
        let mut freedom = Freedom::default();
        for (key, node) in self.entries(table, &["adjust", "lock"]) {
            let list = if key == "adjust" { &mut freedom.adjust } else { &mut freedom.lock };
            for item in
                self.problems.keep(node.items("[\"heroes.*.strength\"]")).into_iter().flatten()
            {
                list.extend(
                    self.problems.keep(item.text()).map(|text| (text.to_owned(), item.span())),
                );
            }
        }
        freedom
    }
}
