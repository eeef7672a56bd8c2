//! The `[balance]` table.

use super::Reader;
use super::includes::Layer;
use super::node::Node;
use crate::scenario::file::adjustable::BalanceTable;
use crate::value::name;
use crate::words::quoted;

fn is_of_teams(pattern: &str) -> bool {
    pattern.split('.').next().is_some_and(|first| name::normal(first) == "teams")
}

impl Reader {
    /// A file's locks add to those of the files that it includes, and its `adjust` replaces theirs.
    pub(super) fn read_balance_tables(&mut self, layers: &[Layer]) {
        let mut adjusts = Vec::new();
        for (place, layer) in layers.iter().enumerate() {
            let Some(node) = layer.get("balance") else { continue };
            let BalanceTable { mut adjust, mut lock } = self.read_balance_table(node);
            if place + 1 < layers.len() && layer.get("teams").is_some() {
                let of_teams = lock.extract_if(.., |(text, _)| is_of_teams(text));
                self.notes.extend(adjust.drain(..).chain(of_teams).map(|(text, span)| {
                    format!(
                        "{span}: {} is not used, as it is for that file's own teams",
                        quoted(&text)
                    )
                }));
            }
            self.balance.lock.extend(lock);
            adjusts.retain(|(other, _)| adjust.is_empty() || !layer.includes.contains(other));
            adjusts.push((place, adjust));
        }
        self.balance.adjust = adjusts.into_iter().flat_map(|(_, adjust)| adjust).collect();
    }

    fn read_balance_table(&mut self, table: &Node) -> BalanceTable {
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
