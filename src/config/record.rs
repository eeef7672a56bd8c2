//! The settings of each table of a file, reached by key.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};

use super::file::{Equipment, Hero, Member, Power, Rules};
use super::kind::{Field, Kind};
use super::name::{self, Section};
use super::value::Value;
use crate::model::{Affects, Formation, Movement, PowerType, Rounding, limits};

/// A table whose settings can be read and written by key.
pub(super) trait Record {
    fn fields(&self) -> &'static [Field];

    /// `None` for a setting that the table leaves to something else.
    fn get(&self, key: &str) -> Option<Value>;

    /// Stores a value that the key's [`Field`] has read.
    fn set(&mut self, key: &str, value: &Value);

    /// Takes every setting that `other` has.
    fn overlay(&mut self, other: &dyn Record) {
        for field in self.fields() {
            if let Some(value) = other.get(field.key) {
                self.set(field.key, &value);
            }
        }
    }
}

macro_rules! record {
    ($table:ty { $($key:literal => $($member:ident).+: $kind:expr,)+ }) => {
        impl Record for $table {
            fn fields(&self) -> &'static [Field] {
                const { &[$(Field { key: $key, kind: $kind }),+] }
            }

            fn get(&self, key: &str) -> Option<Value> {
                match key {
                    $($key => self.$($member).+.to_value(),)+
                    _ => None,
                }
            }

            fn set(&mut self, key: &str, value: &Value) {
                match key {
                    $($key => self.$($member).+ = Stored::from_value(value).expect("the kind fits the type"),)+
                    _ => unreachable!("`{key}` is no field"),
                }
            }
        }
    };
}

const SCORE: Kind = Kind::Whole(limits::SCORE);
const PART: Kind = Kind::Whole(limits::EFFECT_PART);
const COORDINATE: Kind = Kind::Real(limits::COORDINATE);

record!(Rules {
    "initiative_die" => initiative_die: Kind::Whole(limits::INITIATIVE_DIE),
    "movement" => movement: Kind::Word(Movement::WORDS),
    "hit_base" => hit_base: Kind::Whole(limits::FORMULA_BASE),
    "damage_base" => damage_base: Kind::Whole(limits::FORMULA_BASE),
    "damage_offset" => damage_offset: Kind::Whole(limits::DAMAGE_OFFSET),
    "damage_divisor" => damage_divisor: Kind::Whole(limits::DAMAGE_DIVISOR),
    "damage_rounding" => damage_rounding: Kind::Word(Rounding::WORDS),
    "min_damage" => min_damage: Kind::Whole(limits::MIN_DAMAGE),
    "lethal_drain" => lethal_drain: Kind::Flag,
    "formation" => formation: Kind::Word(Formation::WORDS),
    "max_rounds" => max_rounds: Kind::Whole(limits::MAX_ROUNDS),
    "start_distance" => start_distance: COORDINATE,
});

macro_rules! record_with_effect {
    ($table:ty { $($own:tt)* }) => {
        record!($table {
            "effect.strength" => effect.strength: PART,
            "effect.endurance" => effect.endurance: PART,
            "effect.agility" => effect.agility: PART,
            "effect.speed" => effect.speed: PART,
            $($own)*
        });
    };
}

record_with_effect!(Power {
    "duration" => duration: Kind::Duration,
    "type" => kind: Kind::Word(PowerType::WORDS),
    "range" => range: Kind::Real(limits::RANGE),
    "affects" => affects: Kind::Word(Affects::WORDS),
    "stacks" => stacks: Kind::Flag,
});

record_with_effect!(Equipment {
    "powers" => powers: Kind::Names(Section::Powers),
});

macro_rules! record_with_hero_keys {
    ($table:ty { $($own:tt)* }) => {
        record!($table {
            $($own)*
            "strength" => strength: SCORE,
            "endurance" => endurance: SCORE,
            "agility" => agility: SCORE,
            "speed" => speed: SCORE,
            "powers" => powers: Kind::Names(Section::Powers),
            "equipment" => equipment: Kind::Names(Section::Equipment),
        });
    };
}

record_with_hero_keys!(Hero {});

record_with_hero_keys!(Member {
    "hero" => hero: Kind::Name(Section::Heroes),
    "at.x" => at.x: COORDINATE,
    "at.y" => at.y: COORDINATE,
    "at.z" => at.z: COORDINATE,
});

/// A type that a setting is kept in.
trait Stored: Sized {
    fn to_value(&self) -> Option<Value>;
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! stored {
    ($type:ty, |$this:ident| $to:expr, |$value:ident| $from:expr) => {
        impl Stored for $type {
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
stored!(f64, |number| Value::number(*number), |value| value.as_f64()?);
stored!(bool, |flag| Value::Bool(*flag), |value| *value == Value::Bool(true));
stored!(Value, |value| value.clone(), |value| value.clone());
stored!(String, |text| Value::Text(text.clone()), |value| value.as_text()?.to_owned());
stored!(Vec<String>, |names| Value::Text(name::joined(names)), |value| {
    name::split(value.as_text()?).map(str::to_owned).collect()
});

impl<T: Stored> Stored for Option<T> {
    fn to_value(&self) -> Option<Value> {
        self.as_ref()?.to_value()
    }

    fn from_value(value: &Value) -> Option<Self> {
        T::from_value(value).map(Some)
    }
}

/// An enum of the model that files write as a word.
pub(crate) trait Worded: Copy + PartialEq + 'static {
    const ALL: &[Self];
    const WORDS: &[&str];

    fn word(self) -> &'static str;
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Word<T>(pub T);

impl<T: Worded> Stored for Word<T> {
    fn to_value(&self) -> Option<Value> {
        Some(Value::Text(self.0.word().to_owned()))
    }

    fn from_value(value: &Value) -> Option<Self> {
        T::ALL.iter().copied().find(|each| Some(each.word()) == value.as_text()).map(Self)
    }
}

impl<T: Worded> Serialize for Word<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.word())
    }
}

impl<T: Worded> JsonSchema for Word<T> {
    fn schema_name() -> Cow<'static, str> {
        T::WORDS.join(" or ").into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "enum": T::WORDS })
    }
}
