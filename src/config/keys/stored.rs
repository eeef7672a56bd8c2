//! The model's types as values of settings.

use crate::config::kind::{Kind, PERMANENT};
use crate::config::value::Value;
use crate::model::{Affects, Duration, Formation, Movement, PowerType, Rounding};

/// A type that a setting is kept in.
pub(crate) trait Stored: Sized {
    fn to_value(&self) -> Value;
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! stored {
    ($type:ty, |$this:ident| $to:expr, |$value:ident| $from:expr) => {
        impl Stored for $type {
            fn to_value(&self) -> Value {
                let $this = *self;
                $to
            }

            fn from_value($value: &Value) -> Option<Self> {
                Some($from)
            }
        }
    };
}

stored!(i32, |number| Value::Int(number.into()), |value| value.as_f64()? as i32);
stored!(f32, |number| Value::number(number.into()), |value| value.as_f64()? as f32);
stored!(bool, |flag| Value::Bool(flag), |value| *value == Value::Bool(true));
stored!(
    Duration,
    |duration| match duration {
        Duration::Rounds(rounds) => Value::Int(rounds.into()),
        Duration::Permanent => PERMANENT.into(),
    },
    |value| value.as_f64().map_or(Self::Permanent, |rounds| Self::Rounds(rounds as u32))
);

/// An enum of the model that files write as a word.
pub(crate) trait Worded: Copy + 'static {
    const ALL: &[Self];
    const WORDS: &[&str];

    fn word(self) -> &'static str;
}

pub(super) fn word<T: Worded>() -> Kind {
    Kind::Word(T::WORDS)
}

impl<T: Worded> Stored for T {
    fn to_value(&self) -> Value {
        self.word().into()
    }

    fn from_value(value: &Value) -> Option<Self> {
        T::ALL.iter().copied().find(|each| Some(each.word()) == value.as_text())
    }
}

macro_rules! worded {
    ($type:ty: $($variant:ident $word:literal),+) => {
        impl Worded for $type {
            const ALL: &[Self] = &[$(Self::$variant),+];
            const WORDS: &[&str] = &[$($word),+];

            fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),+
                }
            }
        }
    };
}

worded!(Movement: Speed "speed", Unlimited "unlimited");
worded!(Rounding: Down "down", Nearest "nearest", Up "up", Carry "carry");
worded!(Formation: Listed "listed", Shuffled "shuffled");
worded!(PowerType: Single "single", Multiple "multiple");
worded!(Affects: Enemies "enemies", Allies "allies", Caster "self");
