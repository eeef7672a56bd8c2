//! The progress bar, on stderr and only in a terminal.

use std::fmt::Write;

use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use crate::Progress;

pub fn bar() -> ProgressBar {
    let template = "{wide_bar:.cyan/blue} {percent:>3}%  {played} battles  {rate}/s  {eta} left";
    let style = ProgressStyle::with_template(template).expect("a valid template");
    let count = |of: fn(&ProgressState) -> f64| {
        move |state: &ProgressState, out: &mut dyn Write| {
            let _ = write!(out, "{:>6}", abbreviated(of(state)));
        }
    };
    let style = style.with_key("played", count(|state| state.pos() as f64));
    ProgressBar::no_length().with_style(style.with_key("rate", count(ProgressState::per_sec)))
}

/// A callback that moves `bar`.
pub fn follower(bar: &ProgressBar) -> impl Fn(Progress) + Send + Sync + 'static {
    let (bar, hidden) = (bar.clone(), bar.is_hidden());
    move |Progress { played, expected }| {
        if hidden {
            return;
        }
        if bar.length() != Some(expected) {
            bar.set_length(expected);
        }
        // Threads report out of order, and a step back would reset the estimate of the rate.
        if played > bar.position() {
            bar.set_position(played);
        }
    }
}

/// `950`, `12.5k`, `3.2M`.
pub fn abbreviated(count: f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    match units.into_iter().find(|(size, _)| count >= *size) {
        Some((size, unit)) => format!("{:.1}{unit}", count / size),
        None => format!("{count:.0}"),
    }
}
