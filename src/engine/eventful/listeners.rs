//! Which events each trigger answers, as bits.

use super::crowd::{Id, NOBODY, TEAM};
use super::kit::Move;
use crate::model::program::Rule;
use crate::model::{Cue, Happening, Whose};

pub const AS_THE_DOER: usize = 16;

/// What a party to an event is to the one who hears it.
#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Ally,
    Enemy,
    Itself,
    Nobody,
}

impl Relation {
    const ALL: [Self; 4] = [Self::Ally, Self::Enemy, Self::Itself, Self::Nobody];

    /// Its place in [`Self::ALL`].
    #[inline(always)]
    fn of(party: Id, owner: Id) -> usize {
        ((party ^ owner) / TEAM + 2 * usize::from(party == owner))
            | (3 * usize::from(party == NOBODY))
    }
}

/// The number of the pair of relations that an event's parties have to the one who hears it.
#[inline(always)]
pub fn pair_of([to, by]: [Id; 2], owner: Id) -> usize {
    4 * Relation::of(to, owner) + Relation::of(by, owner)
}

/// One of a member's triggers, for one kind of event.
pub struct Listener {
    pub trigger: usize,
    /// A bit for each pair of relations that the parties can have: where a cue fits, and where the
    /// first that does is about the doer.
    pub fits: u16,
    pub of_the_doer: u16,
    /// The status that gives it.
    pub status: usize,
}

impl Listener {
    /// A member's own, and those of statuses.
    pub fn all(triggers: &[Move], kind: usize) -> [Vec<Self>; 2] {
        let mut all = [Vec::new(), Vec::new()];
        for (trigger, Move { rule, .. }) in triggers.iter().enumerate() {
            let mut it =
                Self { trigger, fits: 0, of_the_doer: 0, status: rule.status.unwrap_or(0) };
            for pair in 0..u16::BITS as usize {
                let parties = [pair / 4, pair % 4].map(|it| Relation::ALL[it]);
                let mut cues = rule.cues.iter().filter(|cue| cue.happening as usize == kind);
                if let Some(cue) = cues.find(|cue| fits(cue, parties)) {
                    it.fits |= 1 << pair;
                    it.of_the_doer |= u16::from(cue.is_of_the_doer) << pair;
                }
            }
            all[usize::from(rule.status.is_some())].extend((it.fits != 0).then_some(it));
        }
        all
    }
}

/// A bit for each kind of event that a trigger can answer when it is done to its owner, and from
/// [`AS_THE_DOER`] on when its owner does it.
pub fn heard_as_a_party(rule: &Rule) -> u32 {
    let bits = |cue: &Cue| {
        let as_target = Relation::ALL.into_iter().any(|by| fits(cue, [Relation::Itself, by]));
        let as_doer = [Relation::Ally, Relation::Enemy]
            .into_iter()
            .any(|to| fits(cue, [to, Relation::Itself]));
        (u32::from(as_target) | u32::from(as_doer) << AS_THE_DOER) << cue.happening as u8
    };
    rule.cues.iter().map(bits).fold(0, |all, bits| all | bits)
}

fn fits(cue: &Cue, mut parties: [Relation; 2]) -> bool {
    parties.rotate_left(cue.is_of_the_doer.into());
    let [it, other] = parties;
    let is_about = match cue.whose {
        Whose::Own => it == Relation::Itself,
        Whose::Ally => it == Relation::Ally,
        Whose::Enemy => it == Relation::Enemy,
        Whose::Anyone => it != Relation::Nobody,
    };
    let needs_enemies =
        cue.is_of_the_doer && matches!(cue.happening, Happening::Hurt | Happening::Fall);
    let are_enemies =
        other != Relation::Nobody && (it == Relation::Enemy) != (other == Relation::Enemy);
    cue.happening.is_about_nobody() || (is_about && (are_enemies || !needs_enemies))
}
