//! Counts and numbers the legal squads without trying them one by one.
//!
//! Heroes whom the rule cannot tell apart are of one *kind*. A squad takes some of each kind in
//! turn, and the partial squads that the rule cannot tell apart share a node of a graph.

use std::collections::{BTreeMap, HashMap};

use super::SquadRule;
use crate::formula::Bounds;

#[derive(Debug)]
pub struct Census {
    kinds: Vec<Vec<usize>>,
    /// The first is the empty squad, and each leads only to later ones.
    nodes: Vec<Node>,
}

#[derive(Debug, Default)]
struct Node {
    /// How many of the next kind are taken, and where that leads.
    next: Vec<(usize, usize)>,
    /// The legal squads that it grows into.
    ways: u128,
}

fn choose(among: usize, count: usize) -> Option<u128> {
    let Some(others) = among.checked_sub(count) else { return Some(0) };
    (0..count.min(others)).try_fold(1, |ways: u128, taken| {
        Some(ways.checked_mul((among - taken) as u128)? / (taken + 1) as u128)
    })
}

impl Census {
    /// `None` if it takes more than `effort` looks at a hero, or the count has no room in 128 bits.
    pub fn take(rule: &SquadRule, mut effort: usize) -> Option<Self> {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        (0..rule.heroes()).for_each(|hero| kinds.entry(rule.key(&[hero])).or_default().push(hero));
        // The dearest first, as they rule out the most.
        let kinds = Vec::from_iter(kinds.into_values().rev());
        let mut reaches = Vec::from_iter(kinds.iter().map(|kind| rule.reach(kind[0])));
        for later in (1..kinds.len()).rev() {
            let both = reaches[later - 1].iter().zip(&reaches[later]);
            reaches[later - 1] = both.map(|(one, other)| Bounds::or(*one, *other)).collect();
        }

        let (mut nodes, mut depths) = (vec![Node::default()], vec![0]);
        let (mut open, mut unseen) = (vec![(0, Vec::new())], rule.heroes());
        for (depth, kind) in kinds.iter().enumerate() {
            unseen -= kind.len();
            let rest = reaches.get(depth + 1).map_or(&[][..], Vec::as_slice);
            let mut known = HashMap::new();
            for (node, some) in std::mem::take(&mut open) {
                let room = rule.size() - some.len();
                for taken in room.saturating_sub(unseen)..=room.min(kind.len()) {
                    let more = [&some, &kind[..taken]].concat();
                    effort = effort.checked_sub(more.len() + 1)?;
                    let next = *known.entry(rule.key(&more)).or_insert_with(|| {
                        rule.may_allow(&more, rest).then(|| {
                            open.extend((taken < room).then_some((nodes.len(), more)));
                            nodes.push(Node { next: Vec::new(), ways: (taken == room).into() });
                            depths.push(depth + 1);
                            nodes.len() - 1
                        })
                    });
                    nodes[node].next.extend(next.map(|next| (taken, next)));
                }
            }
        }
        for node in (0..nodes.len()).rev() {
            for (taken, next) in std::mem::take(&mut nodes[node].next) {
                if nodes[next].ways > 0 {
                    let ways =
                        choose(kinds[depths[node]].len(), taken)?.checked_mul(nodes[next].ways)?;
                    nodes[node].ways = nodes[node].ways.checked_add(ways)?;
                    nodes[node].next.push((taken, next));
                }
            }
        }
        Some(Self { kinds, nodes })
    }

    pub fn count(&self) -> u128 {
        self.nodes[0].ways
    }

    /// The heroes who are in no legal squad, in rising order.
    pub fn barred(&self) -> Vec<usize> {
        let (mut barred, mut layer) = (Vec::new(), vec![0]);
        for kind in &self.kinds {
            let steps = Vec::from_iter(layer.iter().flat_map(|&node| &self.nodes[node].next));
            if steps.iter().all(|(taken, _)| *taken == 0) {
                barred.extend(kind);
            }
            layer = steps.into_iter().map(|&(_, next)| next).collect();
            layer.sort_unstable();
            layer.dedup();
        }
        barred.sort_unstable();
        barred
    }

    /// The squad with this number, which is below the count.
    pub fn squad(&self, mut number: u128) -> Vec<usize> {
        let (mut squad, mut node) = (Vec::new(), &self.nodes[0]);
        let choose = |among, count| choose(among, count).unwrap_or(u128::MAX);
        for kind in &self.kinds {
            for &(taken, next) in &node.next {
                let choices = choose(kind.len(), taken);
                if let Some(beyond) = number.checked_sub(choices * self.nodes[next].ways) {
                    number = beyond;
                    continue;
                }
                let mut choice = number % choices;
                (number, node) = (number / choices, &self.nodes[next]);
                // The combinatorial number system.
                for count in (1..=taken).rev() {
                    let (mut place, mut past) = (0, kind.len());
                    while past - place > 1 {
                        let middle = place.midpoint(past);
                        *if choose(middle, count) <= choice { &mut place } else { &mut past } =
                            middle;
                    }
                    choice -= choose(place, count);
                    squad.push(kind[place]);
                }
                break;
            }
        }
        squad.sort_unstable();
        squad
    }
}
