//! Reading the command line, where clap alone would leave the user without a remedy.

use std::time::Duration;

use clap::Parser;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::model::Team;
use crate::words::listing;

/// Like [`Parser::parse`], but help is grouped, and a flag of another command is told where it
/// belongs.
pub fn parse<P: Parser>() -> P {
    let mut program = super::help::grouped(P::command());
    let matches = program.try_get_matches_from_mut(std::env::args_os());
    matches.and_then(|matches| P::from_arg_matches(&matches)).unwrap_or_else(|mut error| {
        if let (ErrorKind::UnknownArgument, Some(ContextValue::String(flag))) =
            (error.kind(), error.get(ContextKind::InvalidArg))
            && let Some(tip) = where_it_belongs(&P::command(), flag)
        {
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        error.exit()
    })
}

fn where_it_belongs(program: &clap::Command, flag: &str) -> Option<String> {
    let long = flag.strip_prefix("--")?;
    let takes_it = |command: &&clap::Command| {
        command.get_arguments().any(|argument| argument.get_long() == Some(long))
    };
    let owners = program.get_subcommands().filter(takes_it);
    let owners = listing(owners.map(|command| format!("`{}`", command.get_name())), usize::MAX);
    (!owners.is_empty()).then(|| format!("{flag} is an option of {owners}"))
}

/// `a` or `b`.
pub fn team(text: &str) -> Result<Team, &'static str> {
    Team::BOTH.into_iter().find(|team| team.key() == text).ok_or("write a or b")
}

/// `0.05` or `5%`.
pub fn fraction(text: &str) -> Result<f64, &'static str> {
    // Scaling in decimal makes both spellings the very same number, and so the same study.
    let scaled = text.strip_suffix('%').map(|percent| format!("{}e-2", percent.trim_end()));
    scaled.as_deref().unwrap_or(text).parse().or(Err("write a fraction such as 0.05, or 5%"))
}

/// `90s`, `2m` or `1.5h`.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let units = [("s", 1.0), ("m", 60.0), ("min", 60.0), ("h", 3600.0)];
    let seconds = units.into_iter().find_map(|(unit, seconds)| {
        Some(seconds * text.strip_suffix(unit)?.trim_end().parse::<f64>().ok()?)
    });
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|it| !it.is_zero()).ok_or("write a time with its unit, such as 90s, 2m or 1h")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_needs_a_unit_and_a_length() {
        let read = ["90s", "2m", "2 min", "1.5h"].map(|text| duration(text).unwrap().as_secs());
        assert_eq!(read, [90, 120, 120, 5400]);
        assert!(
            ["", "90", "0s", "-2m", "infh", "NaNs", "5ms"].map(duration).iter().all(Result::is_err)
        );
    }

    #[test]
    fn a_percentage_is_exactly_its_fraction() {
        let read = ["0.6", "60%", "0.7%", "57 %"].map(fraction);
        assert_eq!(read, [0.6, 0.6, 0.007, 0.57].map(Ok));
        assert!(["", "%", "0,6", "5%%"].map(fraction).iter().all(Result::is_err));
    }
}
