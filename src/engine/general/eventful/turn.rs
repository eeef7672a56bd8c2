//! A turn, and the strikes of a use.

use super::choice::Offer;
use crate::engine::board::{Crowd, Occurrence, Settling};
use crate::engine::code::WIDTH;
use crate::engine::dice::layout::{self, HIT_DIE};
use crate::engine::general::plan::Move;
use crate::engine::general::state::State;
use crate::engine::general::{Battles, Row, Stage, Step, sift, sifted};
use crate::formula::Throw;
use crate::model::program::{Area, Occasion};
use crate::model::{Happening, Side, Team};

impl State<'_> {
    fn going_on(&self, turns: &[Row]) -> Vec<Row> {
        sifted(turns, |_, row| {
            self.board(row).is_up(row.seat(Side::A)) && !self.board(row).is_decided
        })
    }

    /// Those of a use's candidates whom it can still be used on.
    fn left(&self, used: &Move, row: Row, stage: Stage) -> Crowd {
        let board = self.board(row);
        board.uses[stage.depth()].candidates
            & board.among(&used.rule, row.seat(Side::A), row.seat(Side::B))
    }

    fn must_stop(&self, row: Row, stage: Stage) -> bool {
        self.board(row).must_stop(stage.occasion, row.seat(Side::A))
    }
}

impl<'a> Battles<'a> {
    pub(super) fn take_turns_on_the_boards(&mut self, turns: &[Row]) {
        let (plan, stage) = (self.plan, Stage::on(Occasion::Turn));
        self.settle(turns, Settling::Usual);

        // 1 to 6, for each action.
        let going = self.state.going_on(turns);
        let counts =
            plan.actions.as_ref().map(|it| self.evaluator.wholes(it, &self.state, &going, stage));
        for action in 1.. {
            let has_one =
                |place: usize, _| counts.as_ref().map_or(1, |it| it[place]) as u32 >= action;
            let acting = self.state.going_on(&sifted(&going, has_one));
            if acting.is_empty() {
                break;
            }
            for &row in &acting {
                let board = self.state.board_mut(row);
                (board.action, board.seats[row.seat(Side::A)].went_down) = (action, false);
            }
            self.act_on_the_boards(acting, stage);
        }
        turns.iter().for_each(|&row| self.state.board_mut(row).action = 1);

        // 7. Upkeep, and the end of the turn.
        let going = self.state.going_on(turns);
        if plan.has(Occasion::Upkeep) {
            self.act_on_the_boards(going.clone(), Stage::on(Occasion::Upkeep));
        }
        for &row in &going {
            let event =
                Occurrence::of(Happening::TurnEnd, row.seat(Side::A), Default::default(), 0);
            self.state.board_mut(row).raise(event);
        }
        self.settle(&going, Settling::Usual);
        for &row in &going {
            self.state.board_mut(row).end_statuses(row.seat(Side::A), true, |_| {});
        }
        self.settle(turns, Settling::LastOfTurn);
    }

    pub(super) fn aim_and_use(&mut self, used: &'a Move, offers: &[Offer], mut stage: Stage) {
        if offers.is_empty() {
            return;
        }
        // 3. Main target. 4. Move.
        let (rows, mains): (Vec<_>, Vec<_>) = offers.iter().map(|it| (it.row, it.mains)).unzip();
        let mut rows = self.aim_among(used, &rows, &mains, stage);
        for (&row, offer) in rows.iter().zip(offers) {
            let it = &mut self.state.board_mut(row).uses[stage.depth()];
            (it.candidates, it.struck, it.main) =
                (offer.candidates, Crowd::default(), row.seat(Side::B));
        }
        if stage.occasion == Occasion::Turn {
            self.move_into_range(used.rule.selection.range, &mut rows);
        }

        // 5. Spend.
        self.counter.count(used, &rows, &self.state.credit, |sums| &mut sums.uses);
        self.perform(used, &used.payment, &rows, stage);
        self.perform(used, &used.opening, &rows, stage);

        // 6. Each strike.
        let repeats = used.rule.repeats();
        while used.rule.power.0.is_some() && !rows.is_empty() && (repeats || stage.strike == 0) {
            stage.strike += 1;
            if repeats {
                let strikes = |row: Row| self.state.lanes[row.lane()].strikes[stage.depth()];
                sift(&mut rows, |_, row| u32::from(strikes(row)) >= stage.strike);
            }
            if stage.strike > 1 {
                rows = self.aim_again_on_the_boards(used, rows, stage);
            }
            let mains = self.cover(used, &rows, stage);
            self.strike_on_the_boards(used, mains, stage);
            if stage.occasion == Occasion::Turn {
                self.settle(&rows, Settling::Usual);
            }
            sift(&mut rows, |_, row| !self.state.must_stop(row, stage));
        }
    }

    /// Drops the rows that need a new main target and find none.
    fn aim_again_on_the_boards(
        &mut self,
        used: &'a Move,
        mut rows: Vec<Row>,
        stage: Stage,
    ) -> Vec<Row> {
        let selection = &used.rule.selection;
        if selection.retargets {
            for (&row, candidates) in rows.iter().zip(self.candidates(used, &rows, stage)) {
                self.state.board_mut(row).uses[stage.depth()].candidates = candidates;
            }
        }
        let state = &self.state;
        let keeps = |row| {
            !selection.spreads
                && !selection.retargets
                && state.left(used, row, stage).has(row.seat(Side::B))
        };
        let lost = sifted(&rows, |_, row| !keeps(row));
        sift(&mut rows, |_, row| keeps(row));
        let among = |&row: &Row| {
            let struck = state.board(row).uses[stage.depth()].struck;
            let among = state.left(used, row, stage);
            state.within(
                row,
                if selection.spreads { among.but(struck) } else { among },
                row.a(),
                selection.range,
            )
        };
        let crowds = self.passing(&used.can_target, &lost, lost.iter().map(among).collect(), stage);
        rows.extend(self.aim_among(used, &lost, &crowds, stage));
        rows
    }

    /// The rows, each aimed at whoever takes its strike.
    fn cover(&mut self, used: &Move, rows: &[Row], stage: Stage) -> Vec<Row> {
        let (is_open, mut mains) =
            (used.rule.is_attack && used.rule.selection.area == Area::None, rows.to_vec());
        let Some(cover) = self.plan.cover.as_ref().filter(|_| is_open) else { return mains };
        let (mut pairs, mut each, mut places) = (Vec::new(), Vec::new(), Vec::new());
        for (place, &row) in rows.iter().enumerate() {
            let (board, b) = (self.state.board(row), row.seat(Side::B));
            let team = board.seats[b].team;
            // From the back, so that the foremost has the last word.
            each.extend(board.row(team, board.standing[team].without(b)).rev().map(|it| it as u8));
            pairs.resize(each.len(), row);
            places.resize(each.len(), place);
        }
        for ((pairs, each), places) in
            pairs.chunks(WIDTH).zip(each.chunks(WIDTH)).zip(places.chunks(WIDTH))
        {
            let outputs = self.evaluator.run_for_each(
                cover,
                &self.state,
                pairs,
                each,
                stage.at(Step::Covering),
            );
            for ((&seat, &place), _) in
                each.iter().zip(places).zip(outputs.whole(cover, 0)).filter(|it| *it.1 != 0)
            {
                mains[place] = rows[place].aimed_at(seat.into());
            }
        }
        mains
    }

    fn strike_on_the_boards(&mut self, used: &'a Move, mut rows: Vec<Row>, stage: Stage) {
        let (rule, depth) = (&*used.rule, stage.depth());
        self.list_targets(used, &rows, stage);
        if rule.is_attack {
            for &row in &rows {
                let board = self.state.board_mut(row);
                let cause = board.cause(stage.occasion, row.seat(Side::A), rule.power.0);
                board.raise(Occurrence::of(Happening::Attack, row.seat(Side::B), cause, 0));
            }
            self.answer(&rows);
            sift(&mut rows, |_, row| !self.state.must_stop(row, stage));
        }
        if used.rolls_to_hit() && stage.strike == 1 && rule.selection.area != Area::None {
            rows.chunks(WIDTH).for_each(|rows| self.roll_for_targets(rows, depth));
        }
        for index in 0.. {
            let (state, mut blows) = (&mut self.state, Vec::with_capacity(rows.len()));
            sift(&mut rows, |_, row| index < state.board(row).uses[depth].targets.len());
            if rows.is_empty() {
                break;
            }
            for &row in &rows {
                let board = state.board_mut(row);
                let b = board.uses[depth].targets[index];
                board.uses[depth].struck.add(b);
                blows
                    .extend(board.gets_a_blow(rule, row.seat(Side::A), b).then(|| row.aimed_at(b)));
            }
            let step = if index == 0 { Step::MainBlow } else { Step::FurtherBlow };
            self.perform(used, &used.blow, &blows, stage.at(step));
            self.welcome_newcomers(&blows);
            if rule.provokes() && self.plan.has(Occasion::Struck) {
                let (state, stage) =
                    (&self.state, Stage { struck: stage.strike, ..Stage::on(Occasion::Struck) });
                blows.iter_mut().for_each(|row| *row = row.reversed());
                sift(&mut blows, |_, row| {
                    state.kits[Occasion::Struck as usize][row.a()] != 0
                        && !state.must_stop(row, stage)
                });
                self.act_on_the_boards(blows, stage);
            }
        }
    }

    fn list_targets(&mut self, used: &'a Move, rows: &[Row], stage: Stage) {
        let (state, area) = (&mut self.state, &used.rule.selection.area);
        rows.iter()
            .for_each(|&row| state.board_mut(row).uses[stage.depth()].main = row.seat(Side::B));
        let others = |&row: &Row| {
            let others = state.left(used, row, stage).without(row.seat(Side::B));
            match *area {
                Area::Around(centre, distance) => {
                    state.within(row, others, row.fighter(centre), distance)
                }
                Area::None | Area::Where(_) => others,
            }
        };
        let others = rows.iter().filter(|_| *area != Area::None).map(others).collect();
        let further = self.passing(&used.area, rows, others, stage);
        for (place, &row) in rows.iter().enumerate() {
            self.state.board_mut(row).list_targets(stage.depth(), further.get(place).copied());
        }
    }

    /// The built-in rolls against further targets, for up to [`WIDTH`] rows.
    fn roll_for_targets(&mut self, rows: &[Row], depth: usize) {
        let (seats, state, words) =
            (self.plan.scenario.seats(), &mut self.state, &mut self.order.words);
        let first =
            |row: Row, round| [layout::area_block(round, seats.places.len(), row.seat(Side::A)), 0];
        let [a, b] = Team::BOTH.map(|team| seats.listed(team).len() + seats.spare(team).len());
        self.evaluator.vectors.draw(&state.requests(rows, first), a.max(b), words);
        for (place, row) in rows.iter().enumerate() {
            for &seat in &state.boards[row.lane()].uses[depth].targets {
                let word = words[seats.position(seat)].0[place] as u32;
                state.area_rolls[row.fighter_of(seat)] = Throw::face(word, HIT_DIE) as u8;
            }
        }
    }
}
