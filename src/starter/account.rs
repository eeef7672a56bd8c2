//! What a first scenario takes from its sheet, and what it leaves out, in words.

use super::draft::Draft;
use crate::words::{listing, printable, quoted};

const MOST_NAMED: usize = 40;

pub(super) fn of(draft: &Draft) -> String {
    let (survey, [row, column]) = (draft.survey, draft.survey.table.source.nouns());
    let heading = |place: usize| quoted(survey.columns[place].heading.text());
    let names = listing(survey.name.iter().map(|it| quoted(it.text())), 2);
    let mut lines =
        vec![format!("Took from {}:", survey.table.source.name), format!("  names: {names}")];
    for (part, place) in draft.cast.parts.iter().copied() {
        let without = match part {
            "attack" => "none, so all strike as hard",
            "speed" => "none, so the order of turns is random",
            _ => "none",
        };
        lines.push(format!("  {part}: {}", place.map_or(without.into(), heading)));
    }
    let is_idle =
        |place: &usize| draft.attributes[*place].is_ok() && draft.cast.part_of(*place).is_none();
    let idle = listing((0..survey.columns.len()).filter(is_idle).map(heading), MOST_NAMED);
    lines.extend((!idle.is_empty()).then(|| format!("  in no rule yet: {idle}")));

    let label = |index| survey.table.source.row_label(index);
    let heroes = survey.heroes.iter().enumerate().filter_map(|(hero, (name, index))| {
        let item = format!("{} ({})", label(*index), quoted(name));
        Some((row, format!("it has no {}", draft.lack(hero)?), item))
    });
    let skipped = survey.skipped.iter().map(|(index, why)| (row, why.clone(), label(*index)));
    let columns =
        draft.left_out().map(|(it, why)| (column, why.clone(), quoted(it.heading.text())));
    let marked = survey.table.header.distinct().filter(|it| it.text.starts_with('#'));
    let marked = marked.filter(|it| survey.name.iter().all(|name| name.text() != it.text));
    let marked = marked.map(|it| (column, "its heading starts with `#`".into(), quoted(&it.text)));
    let mut groups: Vec<(_, String, Vec<String>)> = Vec::new();
    for (noun, why, item) in columns.chain(marked).chain(skipped).chain(heroes) {
        match groups.iter_mut().find(|group| group.1 == why) {
            Some((.., items)) => items.push(item),
            None => groups.push((noun, why, vec![item])),
        }
    }
    lines.extend((!groups.is_empty()).then(|| "Left out:".into()));
    for (noun, why, items) in groups {
        let more = listing(&items[1..], MOST_NAMED);
        let likewise = if more.is_empty() { "" } else { "; likewise " };
        lines.push(format!("  {noun} {}, as {why}{likewise}{more}", items[0]));
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}
