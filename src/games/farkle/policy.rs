//! A strategy's moves as a compact table.
//!
//! A *row* is a move for each class of roll of some number of dice. A *page* gives the row for each
//! number of dice at 16 turn totals, and a *plan* is the pages of one turn. Each row and page is
//! stored once. Most turns stay on their first page, of which there are few, so play stays in
//! cache.

use super::changes;
use super::draft::{Draft, Numbering};
use super::race::Position;
use super::rolls::{Move, Roll, STOP, outcomes};
use super::rules::{House, MOST_ENTRANTS};
use super::solver::menus::{MOVES, cell};
use super::solver::perfect::Perfect;
use super::solver::response::Response;
use super::strategy::Strategy;
use crate::base::bytes::{SharedBytes, decode, encode};
use crate::base::error::{Error, Result};
use crate::game::cache::Cache;
use crate::game::context::Context;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// The turn totals on a page.
pub const PAGE_TOTALS: u32 = 16;
const PAGE_ROWS: usize = 6 * PAGE_TOTALS as usize;

/// A plan is known by `score * goal + rival`.
pub type Plan = u32;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    plans: u32,
    /// Where pages begin in `pages`: the first page of every plan, then the second, and so on.
    #[serde(
        serialize_with = "changes::serialize::<1, _, _>",
        deserialize_with = "changes::deserialize::<1, _, _>"
    )]
    pub index: Vec<u32>,
    /// Row numbers, by page, total and dice.
    #[serde(
        serialize_with = "changes::serialize::<6, _, _>",
        deserialize_with = "changes::deserialize::<6, _, _>"
    )]
    pub pages: Vec<u16>,
    /// The rows, each padded to `stride` moves.
    pub moves: Vec<u8>,
    pub stride: usize,
}

static IN_USE: Cache<Policy> = Cache::keeping(4);

/// Encoded policies are small, so those of a whole tournament stay.
static ENCODED: Cache<SharedBytes> = Cache::keeping(MOST_ENTRANTS);

impl Policy {
    /// The policy of `strategy`, worked out only if neither this process nor the cache has it.
    pub fn obtain(house: &House, strategy: &Strategy, context: &Context) -> Result<Arc<Self>> {
        let key = Self::key(house, strategy);
        let make = || context.cached(&key, || Self::tabulate(house, strategy, context));
        if context.is_hurried() {
            // Another thread may be solving for it, which a run cannot wait for.
            return IN_USE.get(&key).map_or_else(|| make().map(Arc::new), Ok);
        }
        IN_USE.try_share(&key, make)
    }

    /// The encoding of this policy, which is that of `strategy`.
    pub fn encoded(&self, house: &House, strategy: &Strategy) -> SharedBytes {
        SharedBytes::clone(&ENCODED.share(&Self::key(house, strategy), || encode(self).into()))
    }

    /// The policy of `strategy` from its encoding.
    pub fn receive(house: &House, strategy: &Strategy, bytes: &[u8]) -> Result<Arc<Self>> {
        IN_USE.try_share(&Self::key(house, strategy), || decode(bytes))
    }

    fn key(house: &House, strategy: &Strategy) -> String {
        format!("farkle policy {} {}", strategy.identity(house), house.key())
    }

    /// The plan for the turn at `at`. There is none for the last round, nor for a player who opened
    /// and then lost every point.
    #[inline]
    pub fn plan(&self, house: &House, at: &Position) -> Option<Plan> {
        let is_usual = !at.is_chasing(house) && (at.score > 0 || at.least == house.opening);
        is_usual.then(|| at.score * house.goal + at.rival)
    }

    /// The move for `roll`, if the turn has a plan and has kept to it.
    pub fn choose(&self, house: &House, at: &Position, roll: &Roll) -> Option<Move> {
        let row = self.row(self.plan(house, at)?, at.turn, roll.dice);
        Some(row[house.rolls.column(roll)].into())
    }

    /// The number of the row for `dice` dice, rolled with `turn` points by one who keeps to the
    /// plan.
    #[inline]
    pub fn row_number(&self, plan: Plan, turn: u32, dice: usize) -> u16 {
        let page = self.index[(turn / PAGE_TOTALS * self.plans + plan) as usize];
        self.pages[(page + turn % PAGE_TOTALS * 6) as usize + dice - 1]
    }

    /// That row: a move for each class of roll.
    pub fn row(&self, plan: Plan, turn: u32, dice: usize) -> &[u8] {
        &self.moves[usize::from(self.row_number(plan, turn, dice)) * self.stride..][..self.stride]
    }

    /// The turn totals that its pages cover.
    pub fn totals(&self) -> u32 {
        self.index.len() as u32 / self.plans * PAGE_TOTALS
    }

    /// Whether two plans make the same moves.
    pub fn are_alike(&self, a: Plan, b: Plan) -> bool {
        self.index
            .chunks(self.plans as usize)
            .all(|pages| pages[a as usize] == pages[b as usize])
    }

    /// The policy of `strategy`, worked out afresh.
    pub fn tabulate(house: &House, strategy: &Strategy, context: &Context) -> Result<Self> {
        match strategy {
            Strategy::Optimal { .. } => {
                let perfect = Perfect::obtain(house, context)?;
                Self::of_drafts(house, context, |score| {
                    Draft::of_best_play(house, score, |start, batch| {
                        perfect.add_turn_at(house, start, 0, batch);
                    })
                })
            }
            Strategy::BestResponse { rival, .. } => {
                let rivals_policy = Self::obtain(house, rival, context)?;
                let plan_odds = PlanOdds::new(house, &rivals_policy);
                let odds = |start: &Position| plan_odds.of(start.score * house.goal + start.rival);
                let response = Response::solve(house, rival, odds, context)?;
                Self::of_drafts(house, context, |score| {
                    Draft::of_best_play(house, score, |start, batch| {
                        response.add_turn_at(start, batch);
                    })
                })
            }
            Strategy::OptimalByTurn { .. } => Err(Error::input(
                "`optimal` has a table of moves only for two players without `three_farkles`",
            )),
            _ => Self::of_drafts(house, context, |score| {
                Draft::of_rule(house, strategy, score)
            }),
        }
    }

    fn of_drafts(
        house: &House,
        context: &Context,
        draft: impl Fn(u32) -> Draft + Sync,
    ) -> Result<Self> {
        let stride = (1..=6)
            .map(|dice| house.rolls.of(dice).len())
            .max()
            .unwrap_or(0);
        let mut policy = Self {
            plans: house.goal.pow(2),
            stride,
            ..Self::default()
        };
        let (mut rows, mut pages) = (Numbering::default(), Numbering::default());
        let scores: Vec<u32> = (0..house.goal).collect();
        // A few scores at a time, so that the drafts stay small.
        for scores in scores.chunks(8) {
            let drafts: Vec<Draft> = scores.par_iter().map(|&score| draft(score)).collect();
            for (draft, score) in drafts.into_iter().zip(scores) {
                let plans = paged_plans(&draft, &mut rows, &mut pages)?;
                for (rival, &plan) in (0..).zip(&draft.plan_by_rival) {
                    policy.enter(score * house.goal + rival, &plans[plan]);
                }
            }
            let done = u64::from(scores[0]) + scores.len() as u64;
            context.progress("tabulating a strategy", done, house.goal.into());
        }
        policy.pages = pages.0.iter().flatten().copied().collect();
        for row in rows.0 {
            policy
                .moves
                .extend(row.iter().copied().chain(std::iter::repeat(0)).take(stride));
        }
        Ok(policy)
    }

    fn enter(&mut self, plan: Plan, pages: &[u32]) {
        let plans = self.plans as usize;
        self.index
            .resize(self.index.len().max(pages.len() * plans), 0);
        self.index
            .chunks_mut(plans)
            .zip(pages)
            .for_each(|(index, &page)| index[plan as usize] = page);
    }
}

/// Adds a draft's rows and pages to the policy's, and gives each plan as where its pages begin.
fn paged_plans(
    draft: &Draft,
    rows: &mut Numbering<u8>,
    pages: &mut Numbering<u16>,
) -> Result<Vec<Vec<u32>>> {
    let too_many = |_| {
        Error::input("a strategy has too many different ways to play for a table")
            .hint("lower `goal`")
    };
    // Rows are numbered in the order of the plans, however the draft came by them.
    let mut numbers = vec![None; draft.rows.0.len()];
    for &row in draft.plans.iter().flatten().flatten() {
        if numbers[row as usize].is_none() {
            let number = rows.number(&draft.rows.0[row as usize]);
            numbers[row as usize] = Some(u16::try_from(number).map_err(too_many)?);
        }
    }
    let mut start_of = |drafted: &[Option<u32>]| {
        let mut page = [0; PAGE_ROWS];
        for (number, row) in page.iter_mut().zip(drafted) {
            *number = row.and_then(|row| numbers[row as usize]).unwrap_or(0);
        }
        pages.number(&page) * PAGE_ROWS as u32
    };
    let plans = draft.plans.iter();
    Ok(plans
        .map(|plan| plan.chunks(PAGE_ROWS).map(&mut start_of).collect())
        .collect())
}

/// Where the rolls that score lead under one row: each cell, with its chance.
type Steps = Box<[(usize, f64)]>;

/// The odds of a policy's turns. The rolls that a row takes to one place are followed as one.
pub struct PlanOdds<'a> {
    house: &'a House,
    policy: &'a Policy,
    farkle_chances: [f64; 7],
    top_score: usize,
    /// By row and dice.
    steps: Vec<[OnceLock<Steps>; 6]>,
}

impl<'a> PlanOdds<'a> {
    pub fn new(house: &'a House, policy: &'a Policy) -> Self {
        let rows = policy.moves.chunks(policy.stride);
        Self {
            house,
            policy,
            farkle_chances: std::array::from_fn(|dice| house.rolls.farkle_chance(dice.max(1))),
            top_score: house.rolls.top_score() as usize,
            steps: rows.map(|_| Default::default()).collect(),
        }
    }

    /// The chance that the turn banks each total, where 0 is a farkle.
    pub fn of(&self, plan: Plan) -> Vec<f64> {
        let policy = self.policy;
        let totals = policy.totals() as usize;
        let mut reached = vec![0.0; (totals + self.top_score) * MOVES];
        reached[6] = 1.0;
        let (mut turn, mut highest) = (0, 0);
        while turn <= highest {
            for dice in 1..=6 {
                let chance = reached[turn * MOVES + dice];
                if chance == 0.0 {
                    continue;
                }
                highest = turn + self.top_score;
                reached[STOP] += chance * self.farkle_chances[dice];
                let ahead = &mut reached[turn * MOVES..];
                for &(cell, share) in self.steps(plan, turn as u32, dice) {
                    ahead[cell] += chance * share;
                }
            }
            turn += 1;
        }
        reached.into_iter().step_by(MOVES).take(turn).collect()
    }

    fn steps(&self, plan: Plan, turn: u32, dice: usize) -> &Steps {
        let number = self.policy.row_number(plan, turn, dice);
        self.steps[usize::from(number)][dice - 1].get_or_init(|| {
            let moves = (self.house.rolls.of(dice).iter()).zip(self.policy.row(plan, turn, dice));
            let mut ways = BTreeMap::new();
            for (roll, &choice) in moves.filter(|(roll, _)| !roll.is_farkle()) {
                *ways.entry(cell(roll, choice.into())).or_insert(0) += roll.ways;
            }
            let step = |(cell, ways)| (cell, f64::from(ways) / f64::from(outcomes(dice)));
            ways.into_iter().map(step).collect()
        })
    }
}
