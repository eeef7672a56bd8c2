//! A chart's title, held to two lines.

use crate::report::canvas::Font;

const LINES: usize = 2;
/// A title may stop at the mark that opens one of these.
const STOPS: [&str; 6] = [". ", ": ", "; ", ", and ", ", but ", ", with "];
/// A clause with fewer characters says too little to stand alone.
const SHORTEST: usize = 24;
const SHRINKINGS: [f64; 3] = [1.0, 0.9, 0.8];

/// The title, its font, and the rest of `text`, which goes below it.
pub fn fitted(text: &str, font: Font, width: f64) -> (String, Font, String) {
    let stops = STOPS.iter().flat_map(|stop| text.match_indices(stop)).map(|(at, _)| at + 1);
    let is_clause = |start: &str| {
        start.chars().count() >= SHORTEST
            && start.matches('(').count() == start.matches(')').count()
    };
    let mut ends = Vec::from_iter(stops.filter(|&end| is_clause(&text[..end])).chain([text.len()]));
    ends.sort_unstable();
    let fonts = SHRINKINGS.map(|share| Font { size: share * font.size, ..font });
    for font in fonts {
        let fits = |end: &&usize| font.wrap(&text[..**end], width, LINES + 1).len() <= LINES;
        if let Some(&end) = ends.iter().rfind(fits) {
            let (title, rest) = text.split_at(end);
            return (title.trim_end_matches('.').into(), font, rest.trim_start().into());
        }
    }
    // Names are so long that no clause fits, so the sentence runs on.
    let [.., font] = fonts;
    let lines = font.wrap(text, width, LINES + 1);
    let rest = (lines.iter().take(LINES))
        .fold(text, |rest, line| rest.strip_prefix(line).unwrap_or(rest).trim_start());
    (text[..text.len() - rest.len()].trim_end().into(), font, rest.into())
}
