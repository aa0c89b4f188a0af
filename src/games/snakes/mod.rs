//! Snakes and Ladders: how long will a game last, and what makes a board long?
//!
//! Pieces start off the board, on square 0. Players take turns to roll and move, and without `bump`
//! never affect each other. A piece that lands on a snake's head or a ladder's foot moves to its
//! other end, once: jumps do not chain. The first piece home wins. `about.rs` lists the rules that
//! can be varied.
//!
//! The tests reproduce published means for the Milton Bradley board: those of Althoen, King and
//! Schilling for a common die, and of Cheteyan, Hengeveld and Jones for one with 15 sides.

mod about;
mod block_size;
pub(crate) mod board;
pub(crate) mod case;
mod dice;
mod estimates;
mod figures;
mod house;
mod kernel;
mod movement;
mod players;
mod race;
mod reference;
mod rules;
mod solver;
mod study;
mod tables;
#[cfg(test)]
mod tests;

use super::common::rules::within;
use crate::base::error::{Error, Result};
use crate::base::solution::Solution;
use crate::game::about::About;
use crate::game::block::{Block, BlockSize};
use crate::game::context::Context;
use crate::game::cpu::Cpu;
use crate::game::definition::{Findings, Game};
use crate::game::figure::Figure;
use crate::game::files::Files;
use crate::game::stream::Stream;
use crate::stats::estimator::Estimator;
use crate::stats::table::Table;
use crate::stats::totals::Totals;
use board::random::Recipe;
use board::{Board, choice};
use case::Snakes;
use kernel::Kernel;
use movement::Movement;
use players::Players;
use race::Race;
use reference::{Log, Walks};
use rules::{BoardNames, Cap, Rules};
use std::sync::OnceLock;
use study::Study;
use tables::LoneGames;

const MOST_PLAYERS: usize = 1000;
const HIGHEST_CAP: usize = 1_000_000_000_000;

impl Game for Snakes {
    const ABOUT: About = about::ABOUT;
    type Rules = Rules;

    fn cases(mut rules: Rules) -> Result<Vec<Rules>> {
        // A result names its board, even if the job did not.
        if rules.jumps.is_none() {
            rules
                .board
                .get_or_insert_with(|| BoardNames::One(choice::DEFAULT_BOARD.to_owned()));
        }
        Ok(vec![rules])
    }

    fn new(rules: Rules, files: &Files) -> Result<Self> {
        let max_turns = match rules.max_turns {
            Some(Cap::Turns(turns)) => Some(within("max_turns", turns, 1..=HIGHEST_CAP)? as u64),
            Some(Cap::Lifted(_)) | None => None,
        };
        let players = within("players", rules.players, 1..=MOST_PLAYERS)?;
        let movement = match choice::named(&rules, files)? {
            Some(board) => {
                refuse_random_keys(&rules)?;
                let movement = Movement::new(board, &rules)?;
                movement.check_finishable(if rules.jumps.is_some() {
                    "jumps"
                } else {
                    "board"
                })?;
                movement
            }
            None => {
                let recipe = Recipe::new(&rules, choice::size_in(&rules)?)?;
                // The job's seed has no say, so that runs with other seeds play the same board.
                let mut stream =
                    Context::default().stream("snakes board", rules.board_seed.unwrap_or(0));
                Movement::new(Board::empty(recipe.size()), &rules)?
                    .on_random_board(&recipe, &mut stream)?
            }
        };
        let race = Race {
            players,
            until: rules.until,
            max_turns,
            bump: rules.bump,
        };
        if race.pieces_meet() && max_turns.is_none() {
            movement.check_bumps_can_end()?;
        }
        Ok(Self {
            is_read: !choice::files_named(&rules, files).is_empty(),
            study: Study::new(&rules, &movement)?,
            movement,
            race,
            kernel: OnceLock::new(),
            block_size: OnceLock::new(),
        })
    }

    fn identity(&self) -> impl serde::Serialize {
        let Self { movement, race, .. } = self;
        let jumps: Vec<String> = movement
            .board
            .jumps()
            .map(|jump| format!("{}-{}", jump.from, jump.to))
            .collect();
        serde_json::json!({
            "size": movement.home(),
            "jumps": jumps.join(" "),
            "die": movement.dice.weights(),
            "dice": movement.dice.count(),
            "finish": movement.finish,
            "six_rolls_again": movement.six_rolls_again,
            "start_on": movement.house.start_on,
            "three_sixes": movement.house.three_sixes,
            "lose_turn": movement.house.lose_turn,
            "bump": race.bump,
            "players": race.players,
            "until": race.until,
            "max_turns": race.max_turns,
        })
    }

    fn rule_in_words(&self, rule: &str, value: &serde_json::Value) -> Option<String> {
        match rule {
            "board" if self.is_read => Some(about::board_in_words(&self.movement.board, value)),
            _ => about::rule_in_words(rule, value),
        }
    }

    fn tables(&self) -> Vec<Table> {
        tables::tables(&self.race)
    }

    fn block_size(&self) -> BlockSize {
        *self
            .block_size
            .get_or_init(|| block_size::block_size(&self.movement, &self.race))
    }

    fn prepare(&self, _: &Context) -> Result<Vec<u8>> {
        solver::warn_if_endless(&self.movement, &self.race);
        Ok(Vec::new())
    }

    fn play(&self, block: &mut Block) {
        let Block {
            games,
            stream,
            cpu,
            counters,
            ..
        } = block;
        if players::are_needed(&self.movement, &self.race) {
            let mut players = Players::new(&self.movement, &self.race);
            let mut rolls = std::iter::repeat_with(|| self.movement.dice.roll(stream));
            for _ in 0..*games {
                let lengths = players.play(&mut rolls).expect("a stream has no end");
                tables::count(&self.race, lengths, 1, counters);
            }
            return;
        }
        let (race, count) = (&self.race, *games as usize * self.race.players);
        if race.players > 1 || count < LoneGames::SHORT {
            let mut lengths = vec![0; count];
            self.play_walks(count, stream, *cpu, &mut lengths[..]);
            return lengths
                .chunks_exact(race.players)
                .for_each(|seats| tables::count(race, seats, 1, counters));
        }
        let mut lone = LoneGames::new(race, counters);
        self.play_walks(count, stream, *cpu, &mut lone);
        lone.close();
    }

    fn estimate(&self, totals: &Totals, estimator: &mut Estimator) {
        estimates::estimate(&self.race, totals, estimator);
    }

    fn solve(&self, context: &Context) -> Result<Solution> {
        let mut solution = solver::solve(&self.movement, &self.race, context)?;
        if self.is_read {
            solution.sheet(self.movement.board.sheet());
        }
        if let Some(study) = &self.study {
            study.add_to(&mut solution, &self.movement, context)?;
        }
        Ok(solution)
    }

    fn exact(&self, context: &Context) -> Result<Solution> {
        solver::exact(&self.movement, &self.race, context)
    }

    fn figures(cases: &[Findings<'_, Self>]) -> Vec<Figure> {
        figures::figures(cases)
    }
}

impl Snakes {
    /// Plays `count` walks, on the fast kernel if it serves these rules.
    fn play_walks(
        &self,
        count: usize,
        stream: &mut Stream,
        cpu: Cpu,
        log: &mut (impl Log + ?Sized),
    ) {
        let cap = self.race.cap();
        let kernel = match cpu.plays_reference() {
            true => &None,
            false => self.kernel.get_or_init(|| Kernel::new(&self.movement)),
        };
        match kernel {
            Some(kernel) => kernel.play(count, cap, stream, cpu, log),
            None => Walks::new(count).finish(&self.movement, cap, stream, log),
        }
    }
}

/// A key for random boards would do nothing on a given board, unless a study reads it.
fn refuse_random_keys(rules: &Rules) -> Result<()> {
    let is_unread = |span: Option<rules::Span>| span.is_some() && rules.study.is_none();
    let keys = [
        ("snakes", is_unread(rules.snakes)),
        ("ladders", is_unread(rules.ladders)),
        ("snake_length", is_unread(rules.snake_length)),
        ("ladder_length", is_unread(rules.ladder_length)),
        ("board_seed", rules.board_seed.is_some()),
    ];
    keys.into_iter()
        .find(|key| key.1)
        .map_or(Ok(()), |(key, _)| {
            Err(Error::rule(key, format!("`{key}` is for random boards"))
                .hint("set board = \"random\", or remove it"))
        })
}
