//! The model's types as values of settings.

use crate::formula::Formula;
use crate::model::{
    Affects, Deaths, Duration, Formation, Movement, Order, PowerType, Rounding, Target, Timeout,
};
use crate::value::Value;
use crate::value::kind::{Kind, PERMANENT};
use crate::value::name::NONE;

/// A type that a setting is kept in.
pub(crate) trait AsValue: Sized {
    /// `None` if nothing is kept.
    fn to_value(&self) -> Option<Value>;

    fn from_value(value: &Value) -> Option<Self>;

    /// Of a value that its key's kind has let through.
    fn read(value: &Value) -> Self {
        Self::from_value(value).expect("the kind fits the type")
    }
}

macro_rules! stored {
    ($type:ty, |$this:ident| $to:expr, |$value:ident| $from:expr) => {
        impl AsValue for $type {
            fn to_value(&self) -> Option<Value> {
                let $this = self;
                Some($to)
            }

            fn from_value($value: &Value) -> Option<Self> {
                Some($from)
            }
        }
    };
}

stored!(i32, |number| Value::Int((*number).into()), |value| value.as_f64()? as i32);
stored!(u32, |number| Value::Int((*number).into()), |value| value.as_f64()? as u32);
stored!(f32, |number| Value::number((*number).into()), |value| value.as_f64()? as f32);
stored!(f64, |number| Value::number(*number), |value| value.as_f64()?);
stored!(bool, |flag| Value::Bool(*flag), |value| *value == Value::Bool(true));
stored!(
    Duration,
    |duration| match *duration {
        Duration::Rounds(rounds) => Value::Int(rounds.into()),
        Duration::Permanent => PERMANENT.into(),
    },
    |value| value.as_f64().map_or(Self::Permanent, |rounds| Self::Rounds(rounds as u32))
);
stored!(Formula, |formula| Value::Formula(formula.clone()), |value| match value {
    Value::Formula(formula) => formula.clone(),
    plain => Formula::parse(&plain.to_string()).ok()?,
});
stored!(
    Target,
    |target| match target {
        Target::Nearest => "nearest".into(),
        Target::Random => "random".into(),
        Target::Lowest(formula) => Value::Aim("lowest", formula.clone()),
        Target::Highest(formula) => Value::Aim("highest", formula.clone()),
    },
    |value| match value {
        Value::Aim("lowest", formula) => Self::Lowest(formula.clone()),
        Value::Aim(_, formula) => Self::Highest(formula.clone()),
        word if word.as_text()? == "nearest" => Self::Nearest,
        _ => Self::Random,
    }
);

impl<T: AsValue> AsValue for Option<T> {
    fn to_value(&self) -> Option<Value> {
        self.as_ref()?.to_value()
    }

    fn from_value(value: &Value) -> Option<Self> {
        if value.as_text() == Some(NONE) { Some(None) } else { T::from_value(value).map(Some) }
    }
}

/// An enum of the model that files write as a word.
pub(crate) trait Worded: Copy + 'static {
    const ALL: &[Self];
    const WORDS: &[&str];

    fn word(self) -> &'static str;
}

pub(super) fn word<T: Worded>() -> Kind {
    Kind::Word(T::WORDS)
}

impl<T: Worded> AsValue for T {
    fn to_value(&self) -> Option<Value> {
        Some(self.word().into())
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
worded!(Deaths: AtOnce "at once", Strike "strike", Turn "turn", Round "round");
worded!(Order: Initiative "initiative", Sides "sides", Alternate "alternate", Clock "clock");
worded!(Timeout: Draw "draw", A "a", B "b");
worded!(PowerType: Single "single", Multiple "multiple");
worded!(Affects: Enemies "enemies", Allies "allies", Caster "self", It "it", Other "other");
