//! Every write to stdout and stderr. Colours obey NO_COLOR, users' text cannot hold terminal
//! escapes, and a closed pipe is no error.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};

use crate::error::spelled;
use crate::words::printable;
use crate::{Error, Result};

const BOLD: Style = Style::new().bold();

/// Writes bytes to stdout as they are, such as JSON.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    on_stdout(write(&mut stdout).and_then(|()| stdout.flush()))
}

/// Prints lines of text on stdout.
pub fn say(text: &str) -> Result<()> {
    stream(|stdout| writeln!(stdout, "{}", printable_lines(text)))
}

/// Prints one bold line on stdout.
pub fn headline(text: &str) -> Result<()> {
    on_stdout(writeln!(anstream::stdout(), "{BOLD}{}{BOLD:#}", printable(text)))
}

/// How the command line spells an option that the library names.
pub fn as_flag(name: &str) -> String {
    format!("--{}", name.replace('_', "-"))
}

pub fn note(text: &str) {
    labelled(AnsiColor::Cyan, "note", text);
}

pub fn warn(text: &str) {
    labelled(AnsiColor::Yellow, "warning", &spelled(text, as_flag));
}

pub fn report(error: &Error) {
    match error {
        Error::Input(input) => {
            let with_flags = |text| spelled(text, as_flag);
            match input.styled() {
                Some(styled) => on_stderr(with_flags(styled).trim_end()),
                None => labelled(AnsiColor::Red, "error", &with_flags(input.message())),
            }
        }
        // The session has said what comes of it.
        Error::Interrupted => {}
        _ => labelled(AnsiColor::Red, "error", &error.to_string()),
    }
}

fn labelled(colour: AnsiColor, label: &str, text: &str) {
    let style = colour.on_default().bold();
    on_stderr(&format!("{style}{label}:{style:#} {}", printable_lines(text)));
}

fn on_stderr(line: &str) {
    // With stderr gone, there is nowhere left to complain.
    let _ = writeln!(anstream::stderr(), "{line}");
}

fn on_stdout(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::io("write to", Path::new("stdout"))(error))
        }
        _ => Ok(()),
    }
}

fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}
