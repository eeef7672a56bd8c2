//! Lines at depths. One that is not wanted itself is printed only to head one that is, so a moment
//! in which nothing happens takes no line, and a member's part keeps its context.

use crate::study::replay::state::State;

const INDENT: usize = 2;

pub struct Line {
    /// 0 for a team or a round, and 1 for an action or a moment.
    pub depth: usize,
    pub text: String,
    time: Option<f64>,
}

impl Line {
    pub fn new(state: &State, depth: usize, text: impl Into<String>) -> Self {
        Self { depth, text: text.into(), time: state.time() }
    }
}

pub struct Outline {
    /// Those that may yet be needed as headings, each deeper than the last.
    waiting: Vec<Line>,
    due: Vec<String>,
    time_width: usize,
}

impl Outline {
    pub fn new(rounds: u32) -> Self {
        Self { waiting: Vec::new(), due: Vec::new(), time_width: format!("{rounds}.00").len() }
    }

    pub fn add(&mut self, line: Line, is_wanted: bool) {
        self.waiting.retain(|earlier| earlier.depth < line.depth);
        self.waiting.push(line);
        if !is_wanted {
            return;
        }
        for Line { depth, text, time } in self.waiting.drain(..) {
            let width = self.time_width;
            let clock = match (time, depth) {
                (None, _) | (_, 0) => String::new(),
                (Some(time), 1) => format!("{time:width$.2}  "),
                (Some(_), _) => " ".repeat(width + 2),
            };
            self.due.extend((depth == 0).then(String::new));
            self.due.push(format!("{}{clock}{text}", " ".repeat(INDENT * depth)));
        }
    }

    pub fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.due)
    }
}
