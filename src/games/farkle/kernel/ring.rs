//! Any number of players under any rules, in lanes of 16 bits, with no branch until a game ends.
//!
//! A lane holds its seats in the order of play, from the mover on. When a turn ends they all move
//! up by one, so no lane asks whose turn it is. With the scores 20, 35 and 10, a bank of 6 leaves
//! 35, 10 and 26.
//!
//! A step has the players [choose](Choose) a move in each lane, and then plays the moves. The loops
//! over lanes are left for the compiler to vectorise, for whichever CPU path inlines them.

use super::banks::Banks;
use super::lanes::{all_ones, blend, marked_lanes};
use crate::game::block::Block;
use crate::games::common::vectors::bits::bits_of;
use crate::games::common::vectors::{on_vectors, outlined};
use crate::games::farkle::reference::LANES;
use crate::games::farkle::rules::House;
use crate::games::farkle::strategy::naive_margin;
use crate::games::farkle::tables::Scorer;

/// A number for each lane.
pub type Row = [i16; LANES];

/// A seat's *mark* is its farkles in a row, plus this once it has opened.
pub const OPENED: i16 = 4;

/// `Lanes::turns_left` before anyone has reached the goal.
const NO_END_IN_SIGHT: i16 = -1;

/// How the players choose their moves.
pub trait Choose {
    /// Takes each lane's byte to the trees, and finds the move for what it leads to.
    fn choose(&mut self, lanes: &Lanes, bytes: &[u8; LANES], moves: &mut Moves);
}

/// A move in each lane. With no points, it is a farkle if it ends the turn, and otherwise a roll
/// that needs another byte.
#[repr(C, align(64))]
pub struct Moves {
    pub points: Row,
    /// The trees' next node, or 0 if the turn ends.
    pub next: Row,
}

/// The rules, for games whose scores fit in a lane.
#[derive(Clone, Copy, Debug)]
pub struct Ring {
    seats: i16,
    pub goal: i16,
    pub opening: i16,
    pub min_bank: i16,
    penalty: i16,
    /// The turns that follow the one that reaches the goal.
    last_turns: i16,
    /// No score comes to this.
    limit: i16,
}

impl Ring {
    /// The kernel for so many seats, if it serves these rules. A player who has enough to win may
    /// roll on with `overshoot` more, at most.
    pub fn new(house: &House, seats: usize, overshoot: u32) -> Option<Self> {
        let past_the_lead = u64::from(house.rolls.top_score()) + u64::from(overshoot) + 1;
        let limit = u64::from(house.goal + house.opening) + seats as u64 * past_the_lead;
        i16::try_from(limit + u64::from(naive_margin(house)) + Banks::SPARES as u64).ok()?;
        Some(Self {
            seats: seats as i16,
            goal: house.goal as i16,
            opening: house.opening as i16,
            min_bank: house.min_bank as i16,
            penalty: house.penalty.try_into().unwrap_or(i16::MAX),
            last_turns: if house.last_round {
                seats as i16 - 1
            } else {
                0
            },
            limit: limit as i16,
        })
    }

    pub fn play(self, house: &House, players: impl Choose, block: &mut Block) {
        on_vectors!(
            block.cpu,
            |unit| outlined!(unit, self.play_lanes(house, players, block)),
            self.play_lanes(house, players, block)
        );
    }

    #[inline(always)]
    fn play_lanes(self, house: &House, mut players: impl Choose, block: &mut Block) {
        let seats = self.seats as usize;
        let mut scorer = Scorer::new(block, house, seats);
        let (mut lanes, mut banks) = (Lanes::new(seats), Banks::new(self.limit as usize));
        let mut playing = (0..LANES)
            .filter(|&lane| lanes.start(lane, &mut scorer))
            .count();
        let mut moves = Moves {
            points: [0; LANES],
            next: [0; LANES],
        };
        while playing > 0 {
            players.choose(&lanes, &block.stream.next_bytes(), &mut moves);
            let over = lanes.step(self, &moves, &mut banks);
            for lane in marked_lanes(over) {
                // Only a bank that takes the lead is allowed in the last round, so the leader is
                // alone.
                let leader = (0..seats).max_by_key(|&place| lanes.seats[place].score[lane]);
                let winner = (lanes.mover[lane] as usize + leader.unwrap_or(0)) % seats;
                let turns = lanes.turns[lane].into();
                banks.turns += turns;
                scorer.finish(&mut block.counters, lanes.game[lane], winner, turns);
                playing -= usize::from(!lanes.start(lane, &mut scorer));
            }
        }
        banks.close(&mut block.counters);
        scorer.close(&mut block.counters);
    }
}

/// One place in the order of play.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Seat {
    pub score: Row,
    pub mark: Row,
}

impl Seat {
    const EMPTY: Self = Self {
        score: [0; LANES],
        mark: [0; LANES],
    };

    /// Becomes `other` in the lanes where `ends` is all ones.
    #[inline(always)]
    fn take_after(&mut self, other: &Self, ends: &Row) {
        for (lane, &ends) in ends.iter().enumerate() {
            self.score[lane] = blend(ends, other.score[lane], self.score[lane]);
            self.mark[lane] = blend(ends, other.mark[lane], self.mark[lane]);
        }
    }
}

/// The games in progress.
#[repr(C, align(64))]
pub struct Lanes {
    /// Where in the trees the roll has come to. A lane with no game waits at node 0.
    pub node: Row,
    /// The turn's points before the roll.
    pub turn: Row,
    /// The best score but the mover's.
    pub rival: Row,
    /// The mover's place in `players`.
    pub mover: Row,
    turns_left: Row,
    turns: [u32; LANES],
    game: [u64; LANES],
    /// The mover's seat, and then the others in the order of play.
    pub seats: Vec<Seat>,
}

impl Lanes {
    fn new(seats: usize) -> Self {
        let zeros = [0; LANES];
        Self {
            node: zeros,
            turn: zeros,
            rival: zeros,
            mover: zeros,
            turns_left: zeros,
            turns: [0; LANES],
            game: [0; LANES],
            seats: vec![Seat::EMPTY; seats],
        }
    }

    /// Starts the next game in a lane, or leaves it idle. Returns whether it plays.
    #[inline(always)]
    fn start(&mut self, lane: usize, scorer: &mut Scorer) -> bool {
        let game = scorer.start();
        self.node[lane] = if game.is_some() { 6 } else { 0 };
        self.mover[lane] = game.map_or(0, |game| scorer.starter(game)) as i16;
        (self.rival[lane], self.turns_left[lane]) = (0, NO_END_IN_SIGHT);
        (self.turns[lane], self.game[lane]) = (0, game.unwrap_or(0));
        for seat in &mut self.seats {
            (seat.score[lane], seat.mark[lane]) = (0, 0);
        }
        game.is_some()
    }

    /// Plays each lane's move. Returns a bit for each lane whose game is over.
    #[inline(always)]
    fn step(&mut self, ring: Ring, moves: &Moves, banks: &mut Banks) -> [u64; LANES / 64] {
        let (mut ends, mut cells, mut is_over) = ([0; LANES], [0; LANES], [0; LANES]);
        // The mover's seat, as it is if the turn ends.
        let (before, mut after) = (&self.seats[0], Seat::EMPTY);
        for lane in 0..LANES {
            let (points, next) = (moves.points[lane], moves.next[lane]);
            let total = self.turn[lane] + points;
            let does_end = all_ones(next == 0) & all_ones(self.node[lane] != 0);
            let does_bank = does_end & all_ones(points > 0);
            ends[lane] = does_end;
            self.node[lane] = blend(does_end, 6, next);
            self.turn[lane] = total & !does_end;
            let spare_cell = ring.limit + (lane as i16 & (Banks::SPARES as i16 - 1));
            cells[lane] = blend(does_bank, total, spare_cell);

            let (score, mark) = (before.score[lane], before.mark[lane]);
            let is_third = all_ones(mark & !OPENED == 2);
            let fined = (score - (ring.penalty & is_third)).max(0);
            after.score[lane] = blend(does_bank, score + total, fined);
            after.mark[lane] = blend(does_bank, OPENED, mark + blend(is_third, -2, 1));

            let left = self.turns_left[lane];
            let closes = does_bank & all_ones(score + total >= ring.goal);
            let if_open = blend(closes, ring.last_turns, NO_END_IN_SIGHT);
            let left = blend(all_ones(left == NO_END_IN_SIGHT), if_open, left + does_end);
            (self.turns_left[lane], is_over[lane]) = (left, all_ones(left == 0) as u8);
            let mover = self.mover[lane] - does_end;
            self.mover[lane] = mover & !all_ones(mover == ring.seats);
        }
        for (turns, &ends) in self.turns.iter_mut().zip(&ends) {
            *turns += ends as u32 & 1;
        }
        banks.count(&cells);

        self.rival = [0; LANES];
        for place in 0..self.seats.len() {
            let (seat, later) = self.seats[place..].split_at_mut(1);
            seat[0].take_after(later.first().unwrap_or(&after), &ends);
            if place > 0 {
                for (rival, &score) in self.rival.iter_mut().zip(&seat[0].score) {
                    *rival = score.max(*rival);
                }
            }
        }
        let mut over = [0; LANES / 64];
        for (over, flags) in over.iter_mut().zip(is_over.as_chunks().0) {
            *over = bits_of(flags);
        }
        over
    }
}
