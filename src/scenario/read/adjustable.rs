//! The `[balance]` table.

use super::Reader;
use super::node::Node;
use crate::scenario::file::adjustable::BalanceTable;

impl Reader {
    pub(super) fn read_balance_table(&mut self, table: &Node) -> BalanceTable {
        let mut balance = BalanceTable::default();
        for (key, node) in self.entries(table, &["adjust", "lock"]) {
            let list = if key == "adjust" { &mut balance.adjust } else { &mut balance.lock };
            for item in
                self.problems.keep(node.items("[\"heroes.*.strength\"]")).into_iter().flatten()
            {
                list.extend(
                    self.problems.keep(item.text()).map(|text| (text.to_owned(), item.span())),
                );
            }
        }
        balance
    }
}
