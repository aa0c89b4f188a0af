//! Players who play by rote: `naive`, `bank:`, cards and `max-turn`. They need no policy.
//!
//! Each has a few *habits*. A habit says, for each class of roll, from what total to bank and
//! otherwise what to keep. `bank:300` has one habit. `naive` has two, for a close game and for one
//! that it trails, a card has one for each line, and `max-turn` one for each total of the turn.
//!
//! A lane's habit follows from its scores by arithmetic, so a move takes two look-ups in small
//! tables: the byte gives the class, and the habit and the class give the response.

use super::lanes::{all_ones, blend};
use super::ring::{Choose, Lanes, Moves, OPENED, Ring, Row};
use crate::games::farkle::card::{Card, NEVER, Tactic, given_up};
use crate::games::farkle::player::Player;
use crate::games::farkle::race::Position;
use crate::games::farkle::reference::LANES;
use crate::games::farkle::roll_trees::{Branch, RollTrees};
use crate::games::farkle::rolls::{Move, Roll, STOP};
use crate::games::farkle::rules::House;
use crate::games::farkle::solver::limits::fits_tables;
use crate::games::farkle::strategy::{Strategy, naive_margin};

/// Each line costs a pass over the lanes at every step, so policies are quicker for more.
const MOST_LINES: usize = 128;

/// Whether these players all play by rote.
pub fn serves(house: &House, players: &[Player]) -> bool {
    let lines = |player: &Player| match &player.strategy {
        Strategy::Card(card) => card.lines.len() - 1,
        _ => 0,
    };
    // The limit on tables keeps what a move gives up, and the totals of a turn, within 13 bits.
    let fits = |player: &Player| {
        let strategy = &player.strategy;
        strategy.always_takes_highest() || !strategy.is_solved_or_learned() && fits_tables(house)
    };
    players.iter().all(fits) && players.iter().map(lines).sum::<usize>() <= MOST_LINES
}

/// `given_up << 19 | dice << 16 | bank`, for a player who banks from that total, and otherwise
/// makes the move `keep`.
fn response(roll: &Roll, bank: u32, keep: Move) -> u32 {
    given_up(roll, keep) << 19 | (keep as u32) << 16 | bank.min(i16::MAX as u32)
}

/// The totals from which a turn before the last round may roll.
fn totals(house: &House) -> u32 {
    house.goal.max(house.opening)
}

/// What all games under the same rules share.
#[derive(Debug)]
pub struct Classes {
    /// By node and byte: `class << 16 | highest score`, or `!node` in the low half.
    by_place: Vec<u32>,
    /// The habits of `max-turn`, if it plays: by whether it has opened, and then by the total.
    max_turn: Vec<u32>,
}

impl Classes {
    pub fn new(house: &House, trees: &RollTrees, max_turn: Option<&Strategy>) -> Self {
        let rolls = house.rolls.all();
        let entry = |&branch: &Branch| match branch {
            Branch::Node(node) => u32::from(!node),
            Branch::Roll(class) => u32::from(class) << 16 | rolls[usize::from(class)].points[STOP],
        };
        let mut habits = Vec::new();
        for (strategy, opened) in max_turn
            .into_iter()
            .flat_map(|it| [(it, false), (it, true)])
        {
            for turn in 0..totals(house) {
                let at = Position {
                    turn,
                    enough: u32::MAX,
                    ..Position::new(house, 0, 0, opened)
                };
                habits.extend(rolls.iter().map(|roll| {
                    let choice = strategy.choose(house, &at, roll, None);
                    response(roll, if choice == STOP { 0 } else { NEVER }, choice)
                }));
            }
        }
        Self {
            by_place: trees.nodes.as_flattened().iter().map(entry).collect(),
            max_turn: habits,
        }
    }
}

/// A line of a card, after its first. It holds above this score and this lead.
struct Line {
    score: i16,
    lead: i16,
    habit: i16,
}

/// A card of several lines, and the players who go by it.
struct Shared {
    players: Vec<i16>,
    lines: Vec<Line>,
}

pub struct Rote<'a> {
    ring: Ring,
    by_place: &'a [u32],
    /// By habit and class: `max-turn`'s, the last round's, two for each player, and the lines'.
    responses: Vec<u32>,
    classes: u16,
    /// The habit of the last round.
    chasing: i16,
    margin: i16,
    cards: Vec<Shared>,
    /// The players who are `max-turn`.
    max_turns: Vec<i16>,
}

impl<'a> Rote<'a> {
    /// For players whom it [serves].
    pub fn new(house: &House, ring: Ring, classes: &'a Classes, players: &[Player]) -> Self {
        let rolls = house.rolls.all();
        let chasing = classes.max_turn.len() / rolls.len();
        let (mut tactics, mut cards, mut max_turns) = (Vec::new(), Vec::new(), Vec::new());
        let banks_with = |most_dice: usize| {
            let bank = |place| if place < most_dice { 0 } else { NEVER };
            Tactic::banking_at(std::array::from_fn(bank))
        };
        tactics.push(banks_with(0));
        tactics.extend(players.iter().flat_map(|player| match &player.strategy {
            Strategy::Bank(units) => [Tactic::banking_at([*units; 6]); 2],
            Strategy::Card(card) => [card.lines[0].tactic; 2],
            _ => [1, 2].map(banks_with),
        }));
        let mut holders: Vec<(&Card, Vec<i16>)> = Vec::new();
        for (player, Player { strategy, .. }) in (0..).zip(players) {
            match strategy {
                Strategy::MaxTurn { .. } => max_turns.push(player),
                Strategy::Card(card) if card.lines.len() > 1 => {
                    match holders.iter_mut().find(|(held, _)| *held == &**card) {
                        Some((_, players)) => players.push(player),
                        None => holders.push((card, vec![player])),
                    }
                }
                _ => {}
            }
        }
        let below = |least: i64| (least - 1).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        for (card, players) in holders {
            let lines = card.lines[1..].iter().map(|line| {
                tactics.push(line.tactic);
                Line {
                    score: below(line.score.into()),
                    lead: below(line.lead.into()),
                    habit: (chasing + tactics.len() - 1) as i16,
                }
            });
            let lines = lines.collect();
            cards.push(Shared { players, lines });
        }
        let mut responses = classes.max_turn.clone();
        for tactic in &tactics {
            responses.extend(rolls.iter().map(|roll| match roll.highest() {
                STOP => response(roll, NEVER, STOP),
                left => response(roll, tactic.bank[left - 1], tactic.keep(roll)),
            }));
        }
        Self {
            ring,
            by_place: &classes.by_place,
            responses,
            classes: rolls.len() as u16,
            chasing: chasing as i16,
            margin: naive_margin(house) as i16,
            cards,
            max_turns,
        }
    }

    /// Each lane's habit, unless it is in the last round.
    #[inline(always)]
    fn habits(&self, lanes: &Lanes) -> Row {
        let (mover, mut habits, mut leads) = (&lanes.seats[0], [0; LANES], [0; LANES]);
        for lane in 0..LANES {
            leads[lane] = mover.score[lane] - lanes.rival[lane];
            let is_close = all_ones(leads[lane] + lanes.turn[lane] + self.margin > 0);
            habits[lane] = self.chasing + 1 + 2 * lanes.mover[lane] - is_close;
        }
        for card in &self.cards {
            // No line holds where another player moves.
            let mut own_leads = [i16::MIN; LANES];
            for &player in &card.players {
                for (lane, own) in own_leads.iter_mut().enumerate() {
                    *own = blend(all_ones(lanes.mover[lane] == player), leads[lane], *own);
                }
            }
            for line in &card.lines {
                for (lane, habit) in habits.iter_mut().enumerate() {
                    let holds = (mover.score[lane] > line.score) & (own_leads[lane] > line.lead);
                    // A later line has a later habit.
                    *habit = (line.habit & all_ones(holds)).max(*habit);
                }
            }
        }
        for &player in &self.max_turns {
            for (lane, habit) in habits.iter_mut().enumerate() {
                let first = (self.chasing / 2) & all_ones(mover.mark[lane] >= OPENED);
                let holds = all_ones(lanes.mover[lane] == player);
                *habit = blend(holds, first + lanes.turn[lane], *habit);
            }
        }
        habits
    }
}

impl Choose for Rote<'_> {
    #[inline(always)]
    fn choose(&mut self, lanes: &Lanes, bytes: &[u8; LANES], moves: &mut Moves) {
        let (ring, mover, habits) = (self.ring, &lanes.seats[0], self.habits(lanes));
        let (mut entries, mut responses) = ([0; LANES], [0; LANES]);
        for lane in 0..LANES {
            entries[lane] = u32::from(lanes.node[lane] as u16) << 8 | u32::from(bytes[lane]);
            let is_chasing = all_ones(lanes.rival[lane] >= ring.goal);
            let habit = blend(is_chasing, self.chasing, habits[lane]);
            responses[lane] = u32::from(habit as u16) * u32::from(self.classes);
        }
        let (by_place, by_habit) = (self.by_place, &self.responses[..]);
        for (entry, response) in entries.iter_mut().zip(&mut responses) {
            *entry = by_place[*entry as usize];
            *response = by_habit[(*response + (*entry >> 16)) as usize];
        }
        for lane in 0..LANES {
            let (highest, bank) = (entries[lane] as i16, responses[lane] as i16);
            let keep = (responses[lane] >> 16) as u16;
            // As in `Position::new`.
            let has_opened = all_ones(mover.mark[lane] >= OPENED);
            let allowed = blend(has_opened, ring.min_bank, ring.opening);
            let enough = ring.goal.max(lanes.rival[lane] + 1) - mover.score[lane];
            let stops = all_ones(lanes.turn[lane] + highest >= bank.min(enough).max(allowed));
            let (keep, is_node) = (keep & !stops as u16, all_ones(highest < 0));
            moves.next[lane] = blend(is_node, !highest, (keep % 8) as i16);
            moves.points[lane] = (highest - (keep / 8) as i16) & !is_node;
        }
    }
}
