//! Reading the command line, where clap alone would leave the user without a remedy.

use clap::Parser;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::words::listing;

/// Like [`Parser::parse`], but a flag of another command is told where it belongs.
pub fn parse<P: Parser>() -> P {
    P::try_parse().unwrap_or_else(|mut error| {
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

/// `0.05` or `5%`.
pub fn fraction(text: &str) -> Result<f64, &'static str> {
    // Scaling in decimal makes both spellings the very same number, and so the same study.
    let scaled = text.strip_suffix('%').map(|percent| format!("{}e-2", percent.trim_end()));
    scaled.as_deref().unwrap_or(text).parse().or(Err("write a fraction such as 0.05, or 5%"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentage_is_exactly_its_fraction() {
        let read = ["0.6", "60%", "0.7%", "57 %"].map(fraction);
        assert_eq!(read, [0.6, 0.6, 0.007, 0.57].map(Ok));
        assert!(["", "%", "0,6", "5%%"].map(fraction).iter().all(Result::is_err));
    }
}
