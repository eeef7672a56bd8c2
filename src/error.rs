//! The one error type of the library.

use std::io;
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Bad input. The text names the place and the remedy.
    #[error("{0}")]
    Input(InputError),
    /// A file or folder could not be read or written.
    #[error("cannot {action} {}: {source}", path.display())]
    #[non_exhaustive]
    Io { action: &'static str, path: PathBuf, source: io::Error },
    /// The caller asked to stop.
    #[error("interrupted")]
    Interrupted,
}

/// One or more mistakes in what the user gave.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", spelled(plain, as_method))]
pub struct InputError {
    plain: String,
    styled: Option<String>,
}

/// Stands on both sides of an option's name. Unicode keeps it for use inside a program.
const MARK: char = '\u{fdd0}';

/// An option's name, as its builder method has it, for a message or a finding. The
/// library shows it as `per_battle`, and the command line as `--per-battle`.
pub(crate) fn option(name: &str) -> String {
    format!("{MARK}{name}{MARK}")
}

/// How the library spells an [`option`].
pub(crate) fn as_method(name: &str) -> String {
    format!("`{name}`")
}

/// The message, with each [`option`] as `spell` writes it.
pub(crate) fn spelled(message: &str, spell: fn(&str) -> String) -> String {
    let parts = message.split(MARK).zip([false, true].into_iter().cycle());
    parts.map(|(part, is_option)| if is_option { spell(part) } else { part.to_owned() }).collect()
}

impl InputError {
    /// With its options still to be [`spelled`].
    pub(crate) fn message(&self) -> &str {
        &self.plain
    }

    /// The whole report with ANSI colours, `error:` labels included, if it quotes its source.
    pub(crate) fn styled(&self) -> Option<&str> {
        self.styled.as_deref()
    }
}

impl Error {
    /// A mistake with no source text to point into. Say what is wrong, then what to do.
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::Input(InputError { plain: message.into(), styled: None })
    }

    /// Mistakes that are already rendered with their source, without and with colours.
    pub(crate) fn report(plain: String, styled: String) -> Self {
        Self::Input(InputError { plain, styled: Some(styled) })
    }

    /// For `map_err`: `action` completes "cannot … PATH".
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.to_owned(), source }
    }
}
