//! The words of a trigger's `on`.

use std::sync::LazyLock;

use crate::diagnostic::{Problem, closest};
use crate::model::{Cue, Whose};
use crate::words::{all_of, quoted};

static ALL: LazyLock<Vec<(String, Cue)>> =
    LazyLock::new(|| Cue::all().map(|cue| (cue.words(), cue)).collect());

pub(crate) fn words() -> impl Iterator<Item = &'static str> + Clone {
    ALL.iter().map(|(words, _)| words.as_str())
}

/// Case and spacing make no difference.
pub(crate) fn parse(text: &str) -> Result<Cue, Problem> {
    let plain = Vec::from_iter(text.split_whitespace()).join(" ").to_lowercase();
    if let Some(&(_, cue)) = ALL.iter().find(|(words, _)| *words == plain) {
        return Ok(cue);
    }
    let problem = Problem::new(format!("unknown event {}", quoted(text)));
    let guess = closest(&plain, words()).map(|it| format!("did you mean `{it}`?"));
    let own = ALL.iter().filter(|(_, cue)| cue.whose == Whose::Own);
    let (of_nobody, of_someone): (Vec<_>, Vec<_>) =
        own.partition(|(_, cue)| cue.happening.is_about_nobody());
    let [of_someone, of_nobody] =
        [of_someone, of_nobody].map(|list| all_of(list.iter().map(|(words, _)| words.as_str())));
    Err(guess.into_iter().fold(problem, Problem::help).help(format!(
        "the events are {of_someone}, each alone or after `ally`, `enemy` or `anyone`; and {of_nobody}"
    )))
}
