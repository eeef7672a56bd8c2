//! Which events each trigger answers, and trying it.

use std::sync::Arc;

use super::Battle;
use super::cells::{of_battle, role};
use super::crowd::{Id, NOBODY};
use super::moves::Move;
use super::queue::{Cause, HAPPENINGS};
use super::turn::EVENT;
use crate::engine::dice::Moment;
use crate::model::program::{Occasion, Rule};
use crate::model::{Cue, Happening, Whose};

/// The roles in an event: whom it is done to, who does it, and the rest.
pub const TARGET: usize = 0;
pub const DOER: usize = 1;
pub const ONLOOKER: usize = 2;
pub const ROLES: usize = 3;

/// See [`heard_as_a_party`].
pub const AS_THE_DOER: usize = 16;
pub const REACTS: u32 = 1 << 15;

/// What a party to an event is to the one who hears it.
#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Ally,
    Enemy,
    Itself,
    Nobody,
}

/// A bit for each pair of relations that the target and the doer can have.
type Pairs = u16;

fn pairs(holds: impl Fn([Relation; 2]) -> bool) -> Pairs {
    const ALL: [Relation; 4] =
        [Relation::Ally, Relation::Enemy, Relation::Itself, Relation::Nobody];
    (0..16)
        .filter(|pair| holds([ALL[pair / 4], ALL[pair % 4]]))
        .fold(0, |bits, pair| bits | 1 << pair)
}

/// Whether an event of some kind can have these parties, and is then heard in this role.
fn is_heard_in(role: usize, happening: Happening, [to, by]: [Relation; 2]) -> bool {
    let has_a_doer = Happening::WORDS[happening as usize].1.is_some();
    let found = [to, by].iter().position(|&it| it == Relation::Itself).unwrap_or(ONLOOKER);
    found == role
        && (to == Relation::Nobody) == happening.is_about_nobody()
        && (has_a_doer || by == Relation::Nobody)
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

/// A bit for each kind of event that a trigger can answer when it is done to its owner, and from
/// [`AS_THE_DOER`] on when its owner does it. A reaction has [`REACTS`].
pub fn heard_as_a_party(rule: &Rule) -> u32 {
    let bits = |cue: &Cue| {
        let can_in = |role| {
            u32::from(pairs(|it| is_heard_in(role, cue.happening, it) && fits(cue, it)) != 0)
        };
        (can_in(TARGET) | can_in(DOER) << AS_THE_DOER) << cue.happening as u8
    };
    let reacts = if rule.on == Occasion::Struck { REACTS } else { 0 };
    rule.cues.iter().map(bits).fold(reacts, |all, bits| all | bits)
}

/// A trigger, for one kind of event and one role in it.
pub struct Listener {
    trigger: Arc<Move>,
    /// Where a cue fits, unless one always does.
    fits: Option<Pairs>,
    /// Where the first that fits is about the doer.
    of_the_doer: Pairs,
}

/// A member's own, and those that statuses give.
#[derive(Default)]
pub struct Listeners {
    own: Box<[Listener]>,
    of_statuses: Box<[Listener]>,
}

impl Listeners {
    pub fn all(triggers: Vec<Move>) -> [[Self; HAPPENINGS.next_power_of_two()]; ROLES] {
        let triggers = Vec::from_iter(triggers.into_iter().map(Arc::new));
        std::array::from_fn(|role| {
            std::array::from_fn(|kind| {
                let all = triggers.iter().filter_map(|it| Listener::new(it, role, kind));
                let (own, of_statuses): (Vec<_>, _) =
                    all.partition(|it| it.trigger.rule.status.is_none());
                Self { own: own.into(), of_statuses: of_statuses.into() }
            })
        })
    }
}

impl Listener {
    fn new(trigger: &Arc<Move>, role: usize, kind: usize) -> Option<Self> {
        let cues = || trigger.rule.cues.iter().filter(|cue| cue.happening as usize == kind);
        let happening = cues().next()?.happening;
        let cue = |parties| {
            cues().find(|cue| is_heard_in(role, happening, parties) && fits(cue, parties))
        };
        let fitting = Some(pairs(|it| cue(it).is_some())).filter(|&it| it != 0)?;
        let of_the_doer = pairs(|it| cue(it).is_some_and(|it| it.is_of_the_doer));
        Some(Self {
            trigger: trigger.clone(),
            fits: Some(fitting).filter(|&it| it != pairs(|it| is_heard_in(role, happening, it))),
            of_the_doer,
        })
    }
}

impl<'a> Battle<'a> {
    #[inline(never)]
    pub(super) fn go_through_triggers_apart(&mut self, owner: Id, role: usize, kind: usize) {
        self.go_through_triggers(owner, role, kind);
    }

    #[inline(always)]
    pub(super) fn go_through_triggers(&mut self, owner: Id, role: usize, kind: usize) {
        let of_role = &self.fighters[owner].kit.listeners[role];
        let Listeners { own, of_statuses } = &of_role[kind % of_role.len()];
        if !of_statuses.is_empty() {
            return self.go_through_with_statuses(owner, own, of_statuses);
        }
        for listener in own {
            self.try_trigger(listener, owner, listener.trigger.cause.with_party(owner as u8));
        }
    }

    /// The landings that count are those that the owner has before it tries any trigger.
    #[inline(never)]
    fn go_through_with_statuses(
        &mut self,
        owner: Id,
        own: &'a [Listener],
        of_statuses: &'a [Listener],
    ) {
        let mut calls = std::mem::take(&mut self.queue.calls);
        for listener in of_statuses {
            if self.cells[(listener.trigger.status, owner)] > 0.0 {
                for landing in &self.fighters[owner].landings {
                    if Some(landing.status) == listener.trigger.rule.status {
                        calls.push((listener, *landing));
                    }
                }
            }
        }
        for listener in own {
            self.try_trigger_apart(listener, owner, listener.trigger.cause.with_party(owner as u8));
        }
        for &(listener, landing) in &calls {
            let (power, giver) = (listener.trigger.cause.power(), landing.credit);
            let slot = giver.slots_as_a_giver.get(power).copied().unwrap_or(0);
            self.cells[(of_battle::STACKS, 0)] = landing.stacks.into();
            self.cells[(of_battle::POTENCY, 0)] = landing.potency;
            self.try_trigger_apart(
                listener,
                owner,
                Cause::new(giver.team, power, slot).with_party(landing.giver),
            );
        }
        calls.clear();
        self.queue.calls = calls;
    }

    #[inline(never)]
    fn try_trigger_apart(&mut self, listener: &'a Listener, owner: Id, cause: Cause) {
        self.try_trigger(listener, owner, cause);
    }

    #[inline(always)]
    fn try_trigger(&mut self, listener: &'a Listener, owner: Id, cause: Cause) {
        if self.is_decided || listener.fits.is_some_and(|fits| !self.is_among(fits, owner)) {
            return;
        }
        let trigger = &*listener.trigger;
        self.cast(role::A, owner);
        if trigger.reads_its_event {
            self.show_the_event(
                owner,
                listener.of_the_doer != 0 && self.is_among(listener.of_the_doer, owner),
            );
        }
        if trigger.may_roll {
            let salt = self.salt_of_a_try(owner, trigger.rule.luck);
            self.open_use(EVENT, owner, Moment::turn(self.round, self.seat(owner)).salted(salt));
        }
        let is_used = match trigger.is_direct {
            true => self.use_directly(trigger, owner, cause),
            false => self.use_if_usable(trigger, owner, cause),
        };
        if is_used {
            self.count_a_deed(self.queue.waiting());
            self.work_out_auras();
        }
    }

    #[inline(never)]
    fn use_if_usable(&mut self, trigger: &'a Move, a: Id, cause: Cause) -> bool {
        let offer = self.is_open(trigger, a).then(|| self.try_move::<EVENT>(trigger, a)).flatten();
        offer.map(|offer| self.aim_and_use::<EVENT>(offer, a, cause)).is_some()
    }

    /// Whether the parties to the event at hand are such to a member.
    #[inline(always)]
    fn is_among(&self, pairs: Pairs, owner: Id) -> bool {
        let relation = |party: u8| {
            let of_teams = self.teams[party] ^ self.teams[owner as u8];
            of_teams | u8::from(party == owner as u8) << 1 | (3 * u8::from(party == NOBODY))
        };
        let event = self.queue.event();
        pairs >> ((4 * relation(event.to) + relation(event.cause.party())) % 16) & 1 == 1
    }

    /// Lets a trigger's formulas read the event.
    #[inline(always)]
    fn show_the_event(&mut self, owner: Id, is_of_the_doer: bool) {
        let event = self.queue.event();
        let (to, by, amount) = (event.to, event.cause.party(), event.amount);
        let (it, other) = if is_of_the_doer { (by, to) } else { (to, by) };
        let it = if it == NOBODY { owner as u8 } else { it };
        (self.roles[role::IT], self.roles[role::OTHER]) =
            (it, if other == NOBODY { it } else { other });
        self.cells[(of_battle::AMOUNT, 0)] = amount.into();
    }
}
