//! The events of a battle, and the words by which a trigger listens for them.

/// A kind of event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Happening {
    Attack,
    Hit,
    Miss,
    Hurt,
    Heal,
    Fall,
    Arrival,
    TurnStart,
    TurnEnd,
    FightStart,
    RoundStart,
    RoundEnd,
    FightEnd,
}

/// Whom an `on` is about, as seen from the trigger's owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    Own,
    Ally,
    Enemy,
    Anyone,
}

/// One entry of a power's `on`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cue {
    pub happening: Happening,
    /// Whether it is about whoever does it, and not whomever it is done to.
    pub is_of_the_doer: bool,
    pub whose: Whose,
}

impl Happening {
    /// Each, with its words for whoever does it and for whomever it is done to.
    pub const WORDS: [(Self, Option<&str>, &str); 13] = [
        (Self::Attack, Some("attacks"), "is attacked"),
        (Self::Hit, Some("hits"), "is hit"),
        (Self::Miss, Some("misses"), "dodges"),
        (Self::Hurt, Some("hurts"), "is hurt"),
        (Self::Heal, Some("heals"), "is healed"),
        (Self::Fall, Some("kills"), "falls"),
        (Self::Arrival, Some("summons"), "arrives"),
        (Self::TurnStart, None, "turn starts"),
        (Self::TurnEnd, None, "turn ends"),
        (Self::FightStart, None, "fight starts"),
        (Self::RoundStart, None, "round starts"),
        (Self::RoundEnd, None, "round ends"),
        (Self::FightEnd, None, "fight ends"),
    ];

    pub fn is_about_nobody(self) -> bool {
        matches!(self, Self::FightStart | Self::RoundStart | Self::RoundEnd | Self::FightEnd)
    }
}

impl Cue {
    /// Every one that can be written.
    pub fn all() -> impl Iterator<Item = Self> {
        Happening::WORDS.into_iter().flat_map(|(happening, of_the_doer, _)| {
            let whose = [Whose::Own, Whose::Ally, Whose::Enemy, Whose::Anyone];
            let whose = whose.into_iter().take(if happening.is_about_nobody() { 1 } else { 4 });
            whose.flat_map(move |whose| {
                let roles = of_the_doer.map(|_| true).into_iter().chain([false]);
                roles.map(move |is_of_the_doer| Self { happening, is_of_the_doer, whose })
            })
        })
    }

    /// Whether its owner can hear an event without being a party to it.
    pub fn is_of_others(self) -> bool {
        self.whose != Whose::Own || self.happening.is_about_nobody()
    }

    /// As a file writes it: `ally is hurt`.
    pub fn words(self) -> String {
        let (_, of_the_doer, of_the_other) = Happening::WORDS[self.happening as usize];
        let verb = of_the_doer.filter(|_| self.is_of_the_doer).unwrap_or(of_the_other);
        ["", "ally ", "enemy ", "anyone "][self.whose as usize].to_owned() + verb
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_cue_has_words_of_its_own() {
        let words = BTreeSet::from_iter(Cue::all().map(Cue::words));
        assert_eq!([words.len(), Cue::all().count()], [(7 * 2 + 2) * 4 + 4; 2]);
        for text in ["ally is hurt", "kills", "anyone turn ends", "fight starts"] {
            assert!(words.contains(text), "{text}");
        }
    }
}
