//! Running code for a list of rows: fetching its inputs, and handing back its outputs.

use super::plan::Plan;
use super::state::State;
use super::vectors::{Requests, Vectors};
use super::{Row, Stage, Step};
use crate::engine::board::Board;
use crate::engine::code::{Addresses, Code, FoldCode, Register, Registers, WIDTH};
use crate::engine::dice::layout::HIT_DIE;
use crate::engine::dice::{Moment, site};
use crate::formula::Throw;
use crate::model::Side;
use crate::model::program::{Input, Occasion, Party, Trait};

/// Room to work in.
pub struct Worksheet<'a> {
    pub vectors: &'a mut dyn Vectors,
    evaluator: Evaluator<'a>,
    /// For the bodies of folds.
    inner: Option<Evaluator<'a>>,
}

struct Evaluator<'a> {
    registers: Registers,
    /// The code whose constants the registers hold.
    last: Option<&'a Code>,
}

impl<'a> Evaluator<'a> {
    fn new(plan: &Plan) -> Self {
        Self { registers: Registers::new(plan.most_registers()), last: None }
    }

    /// Its folds are in their registers already. `each` has a seat for each row, if it is read.
    #[inline(always)]
    fn run(
        &mut self,
        vectors: &dyn Vectors,
        code: &'a Code,
        state: &State,
        (rows, each): (&[Row], &[u8]),
        stage: Stage,
    ) {
        if !self.last.replace(code).is_some_and(|last| std::ptr::eq(last, code)) {
            vectors.set_constants(code, &mut self.registers);
        }
        for &(register, input) in &code.reads {
            state.fetch(input, (rows, each), stage, &mut self.registers, register);
        }
        if code.rolls {
            // Each arm is a loop that knows which it is.
            let (addresses, of_turn) =
                (&mut self.registers.addresses, Stage { occasion: Occasion::Turn, ..stage });
            match (stage.occasion, stage.step) {
                _ if state.plan.is_eventful => state.address::<true>(rows, each, stage, addresses),
                (Occasion::Struck, _) => state.address::<false>(rows, &[], stage, addresses),
                (_, Step::MainBlow | Step::FurtherBlow) => {
                    state.address::<false>(rows, &[], of_turn.at(Step::MainBlow), addresses)
                }
                _ => state.address::<false>(rows, &[], of_turn, addresses),
            }
        }
        vectors.run(code, rows.len(), &mut self.registers);
    }
}

impl<'a> Worksheet<'a> {
    pub fn new(plan: &Plan, vectors: &'a mut dyn Vectors) -> Self {
        Self {
            vectors,
            evaluator: Evaluator::new(plan),
            inner: plan.is_eventful.then(|| Evaluator::new(plan)),
        }
    }

    /// For up to [`WIDTH`] rows, here and in the next.
    #[inline(always)]
    pub fn run(&mut self, code: &'a Code, state: &State, rows: &[Row], stage: Stage) -> &Registers {
        self.run_for_each(code, state, rows, &[], stage)
    }

    pub fn run_for_each(
        &mut self,
        code: &'a Code,
        state: &State,
        rows: &[Row],
        each: &[u8],
        stage: Stage,
    ) -> &Registers {
        for (register, fold) in &code.folds {
            self.fold(fold, state, rows, stage, *register);
        }
        self.evaluator.run(self.vectors, code, state, (rows, each), stage);
        &self.evaluator.registers
    }

    #[inline(never)]
    fn fold(
        &mut self,
        it: &'a FoldCode,
        state: &State,
        rows: &[Row],
        stage: Stage,
        into: Register,
    ) {
        // Rows that ask about one candidate after another share a fold that doesn't read them.
        let reads_b = it.body.reads_b();
        let runs = || rows.chunk_by(|one, next| !reads_b && one.a() == next.a());
        let group = |row: Row| state.boards[row.lane()].group(it.group, row.seat(Side::A));
        let (mut pairs, mut each) = (Vec::with_capacity(8 * WIDTH), Vec::with_capacity(8 * WIDTH));
        for run in runs() {
            group(run[0]).for_each(|seat| each.push(seat as u8));
            pairs.resize(each.len(), run[0]);
        }
        let (inner, mut values) = (
            self.inner.as_mut().expect("a fold has a board"),
            Vec::with_capacity(each.len() + WIDTH),
        );
        for part in pairs.chunks(WIDTH).zip(each.chunks(WIDTH)) {
            inner.run(self.vectors, &it.body, state, part, stage);
            values.extend(inner.registers.real(&it.body, 0));
        }
        let (mut values, mut results) =
            (values.into_iter(), self.evaluator.registers.reals[into].0.iter_mut());
        for run in runs() {
            let value = it.fold.of(values.by_ref().take(group(run[0]).size()));
            results.by_ref().take(run.len()).for_each(|result| *result = value);
        }
    }

    /// Its only output for any number of rows, here and below.
    pub fn wholes(
        &mut self,
        code: &'a Code,
        state: &State,
        rows: &[Row],
        stage: Stage,
    ) -> Vec<i32> {
        let mut all = Vec::with_capacity(rows.len().next_multiple_of(WIDTH));
        rows.chunks(WIDTH)
            .for_each(|it| all.extend(self.run(code, state, it, stage).whole(code, 0)));
        all
    }

    pub fn reals(&mut self, code: &'a Code, state: &State, rows: &[Row], stage: Stage) -> Vec<f64> {
        let mut all = Vec::with_capacity(rows.len().next_multiple_of(WIDTH));
        rows.chunks(WIDTH)
            .for_each(|it| all.extend(self.run(code, state, it, stage).real(code, 0)));
        all
    }
}

#[inline(always)]
fn fill<T>(values: &mut [T; WIDTH], rows: &[Row], value: impl Fn(Row) -> T) {
    values.iter_mut().zip(rows).for_each(|(slot, &row)| *slot = value(row));
}

impl State<'_> {
    #[inline(always)]
    fn fetch(
        &self,
        input: Input,
        (rows, each): (&[Row], &[u8]),
        stage: Stage,
        into: &mut Registers,
        at: Register,
    ) {
        let (plan, wholes, reals) = (self.plan, &mut into.wholes[at].0, &mut into.reals[at].0);
        let (lane, board) =
            (|row: Row| &self.lanes[row.lane()], |row: Row| &self.boards[row.lane()]);
        let standing = |row: Row, of_enemies: usize| {
            lane(row).standing[plan.team_of(row.seat(Side::A)) ^ of_enemies].into()
        };
        let seat = |party, place: usize, row: Row| match party {
            Party::A => row.seat(Side::A),
            Party::B => row.seat(Side::B),
            Party::Main => board(row).uses[stage.depth()].main,
            Party::It => board(row).call.it,
            Party::Other => board(row).call.other,
            Party::Each => each[place].into(),
        };
        let places = || rows.iter().copied().enumerate();
        match input {
            Input::Current(party, attribute) | Input::Start(party, attribute) => {
                let scores = &self.scores[attribute];
                let is_start = matches!(input, Input::Start(..));
                let scores = if is_start { &scores.starts[..] } else { &scores.current[..] };
                match party {
                    Party::A => fill(wholes, rows, |row| scores[row.a()]),
                    Party::B => fill(wholes, rows, |row| scores[row.b()]),
                    _ => places().for_each(|(at, row)| {
                        wholes[at] = scores[row.fighter_of(seat(party, at, row))]
                    }),
                }
            }
            Input::Of(party, Trait::Meter) => places()
                .for_each(|(at, row)| reals[at] = board(row).seats[seat(party, at, row)].meter),
            Input::Of(party, wanted) => places().for_each(|(at, row)| {
                wholes[at] = board(row).read(seat(party, at, row), wanted) as i32
            }),
            Input::Local(slot) => {
                let kept = &self.kept[stage.depth()][..];
                fill(reals, rows, |row| kept[row.lane() * plan.kept_slots + slot]);
            }
            Input::Round => fill(wholes, rows, |row| lane(row).round as i32),
            Input::Distance => {
                fill(reals, rows, |row| self.distance_squared(row.a(), row.b()).sqrt().into())
            }
            Input::Allies if !plan.is_eventful => fill(wholes, rows, |row| standing(row, 0)),
            Input::Enemies if !plan.is_eventful => fill(wholes, rows, |row| standing(row, 1)),
            Input::Allies | Input::Enemies | Input::Fallen => {
                fill(wholes, rows, |row| board(row).group(input, row.seat(Side::A)).size() as i32)
            }
            Input::Action => fill(wholes, rows, |row| board(row).action as i32),
            Input::Fight => fill(wholes, rows, |row| board(row).fight as i32 + 1),
            Input::Strike => wholes.fill(stage.strike as i32),
            Input::StruckNumber => wholes.fill(stage.struck as i32),
            Input::StruckHit => fill(wholes, rows, |row| lane(row).struck_hit.into()),
            Input::StruckDamage => fill(wholes, rows, |row| lane(row).struck_damage),
            Input::Setting(place) => wholes.fill(plan.scenario.laws().settings.numbers()[place]),
            Input::HitRoll => fill(wholes, rows, |row| self.hit_roll(row, stage) as i32),
            Input::Carried(kind) => fill(reals, rows, |row| self.carried[row.b()][kind as usize]),
            Input::Amount => fill(wholes, rows, |row| board(row).call.amount),
            Input::With(attribute) => fill(reals, rows, |row| board(row).with(attribute)),
            Input::Stacks => fill(wholes, rows, |row| board(row).call.stacks as i32),
            Input::Potency => fill(reals, rows, |row| board(row).call.potency),
        }
    }

    #[inline(always)]
    fn address<const EVENTFUL: bool>(
        &self,
        rows: &[Row],
        each: &[u8],
        stage: Stage,
        addresses: &mut Addresses,
    ) {
        for (place, &row) in rows.iter().enumerate().take(WIDTH) {
            let row =
                if stage.step == Step::Covering { row.aimed_at(each[place].into()) } else { row };
            let board = if EVENTFUL { Some(&self.boards[row.lane()]) } else { None };
            let ([low, high], moment) =
                (self.lanes[row.lane()].key, self.moment(board, row, stage));
            (addresses.keys[0][place], addresses.keys[1][place]) =
                ((low ^ moment.salt) as i32, high as i32);
            for half in 0..2 {
                addresses.moments[half][place] = moment.place[half] as i32;
            }
        }
    }

    #[inline(always)]
    pub fn moment(&self, board: Option<&Board>, row: Row, stage: Stage) -> Moment {
        let (lane, a) = (&self.lanes[row.lane()], row.seat(Side::A));
        let of =
            |occasion, a| board.map_or(Moment::turn(lane.round, a), |it| it.moment(occasion, a));
        let moment = match stage.occasion {
            Occasion::Struck => {
                of(Occasion::Turn, lane.attacker.into()).blow(stage.struck, a).reaction()
            }
            occasion => of(occasion, a),
        };
        match stage.step {
            Step::Outside => moment,
            Step::Aiming => moment.blow(stage.strike.max(1), 0),
            Step::Asking | Step::Covering | Step::MainBlow | Step::FurtherBlow => {
                moment.blow(stage.strike, row.seat(Side::B))
            }
        }
    }

    #[inline(always)]
    pub fn own_word(&self, row: Row, stage: Stage, site: u32) -> u32 {
        let moment = self.moment(self.boards.get(row.lane()), row, stage);
        moment.words(self.lanes[row.lane()].key, site, 0)[0]
    }

    /// Whether a row rolls the dice that the battle's stream has for its turn.
    #[inline(always)]
    pub fn uses_the_stream(&self, row: Row, stage: Stage) -> bool {
        stage.occasion == Occasion::Turn
            && self.boards.get(row.lane()).is_none_or(|it| it.uses_the_stream(row.seat(Side::A)))
    }

    #[inline(always)]
    fn hit_roll(&self, row: Row, stage: Stage) -> u32 {
        match stage.step {
            _ if stage.strike > 1 || !self.uses_the_stream(row, stage) => {
                Throw::face(self.own_word(row, stage, site::HIT), HIT_DIE)
            }
            Step::FurtherBlow => self.area_rolls[row.b()].into(),
            _ => Throw::face(self.action_words[row.a()], HIT_DIE),
        }
    }

    /// For up to [`WIDTH`] rows. `place` gives a block, and the words to skip in it.
    #[inline(always)]
    pub fn requests(&self, rows: &[Row], place: impl Fn(Row, u32) -> [u32; 2]) -> Requests {
        let blank = [0; WIDTH];
        let mut requests =
            Requests { rows: rows.len(), battles: [blank; 2], blocks: blank, skipped: blank };
        for (at, &row) in (0..WIDTH).zip(rows) {
            let lane = &self.lanes[row.lane()];
            let [block, skipped] = place(row, lane.round);
            (requests.blocks[at], requests.skipped[at]) = (block as i32, skipped as i32);
            requests.battles[0][at] = lane.battle as i32;
            requests.battles[1][at] = (lane.battle >> u32::BITS) as i32;
        }
        requests
    }
}
