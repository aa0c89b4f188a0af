//! The shoe that the simulator deals from, and the count that a player keeps of it.

pub mod bulk;
pub mod next;
pub mod random;

use super::cards::Card;
use super::counting::count::Count;
use super::house::House;
use crate::game::stream::Stream;
use random::RandomU16s;

/// More cards than eight hands and the dealer can take.
const LONGEST_ROUND: usize = 256;

/// Nineteen rounds in twenty take no more cards than this.
pub const AHEAD: usize = 7;

/// In a paired run, each round from a fresh shoe is handed this many random numbers.
pub const DRAWS_OF_A_ROUND: usize = 16;

/// A count, kept through one shoe.
#[derive(Debug)]
struct Kept<'a> {
    count: &'a Count,
    /// The sum of the tags seen before each place.
    sums: Vec<i64>,
}

impl<'a> Kept<'a> {
    fn new(count: &'a Count, places: usize) -> Self {
        Self {
            count,
            sums: vec![0; places],
        }
    }

    #[inline(always)]
    fn add_up(&mut self, cards: &[Card], burned: usize) {
        let (count, sums, mut so_far) = (self.count, &mut self.sums[burned + 1..], 0);
        let cards = &cards[burned..][..sums.len()];
        let mut add_up = |sums: &mut [i64], cards: &[Card]| {
            for (sum, &card) in sums.iter_mut().zip(cards) {
                so_far += count.tag(card);
                *sum = so_far;
            }
        };
        // The compiler unrolls a loop of fixed length.
        let ((eights, last_sums), (cards, last_cards)) =
            (sums.as_chunks_mut::<8>(), cards.as_chunks::<8>());
        eights
            .iter_mut()
            .zip(cards)
            .for_each(|(sums, cards)| add_up(sums, cards));
        add_up(last_sums, last_cards);
    }
}

/// A shuffle picks the cards in front of the cut card, and [`AHEAD`] more, each at random from
/// those that are left. Any others are picked in the same way when they are wanted.
#[derive(Debug)]
pub struct DealingShoe<'a> {
    random: RandomU16s<'a>,
    /// The discards, then the cards on the table, then the rest.
    cards: Vec<Card>,
    /// The deck that stands for infinitely many. Then `cards` is only a record of the round.
    infinite: Option<Vec<Card>>,
    discards: usize,
    /// The number of cards dealt since the shuffle.
    dealt: usize,
    /// The number of cards whose order is settled.
    picked: usize,
    /// No round starts once this many cards are dealt.
    cut_card: usize,
    ran_out: bool,
    /// Whether a shuffle goes without the shortcut of [`Self::pick_first_cards`].
    pub picks_singly: bool,
    burn_cards: usize,
    /// How many of the discards were burned, and so not seen.
    burned: usize,
    for_plays: Kept<'a>,
    /// `None` if bets go by the same count.
    for_bets: Option<Kept<'a>>,
}

impl<'a> DealingShoe<'a> {
    /// The number of cards, unless it is infinite.
    pub fn size(house: &House) -> Option<usize> {
        let copies = |card: Card| house.shoe.count(card, 0) as usize;
        (!house.shoe.is_infinite()).then(|| Card::all().map(copies).sum())
    }

    pub fn new(house: &'a House, stream: &'a mut Stream) -> Self {
        let (rules, cut_card) = (&house.rules, house.rules.cut_card());
        let copies = |card: Card| std::iter::repeat_n(card, house.shoe.count(card, 0) as usize);
        let all: Vec<Card> = Card::all().flat_map(copies).collect();
        let (cards, infinite) = if house.shoe.is_infinite() {
            (vec![Card::ACE; LONGEST_ROUND], Some(all))
        } else {
            (all, None)
        };
        // A bet needs the count where a round starts, and a play needs it within one.
        let places = match rules.penetration {
            None => 1,
            Some(_) => (cut_card + AHEAD).min(cards.len()) + 1,
        };
        let has_side_count = rules.betting_tags() != rules.count.tags;
        Self {
            random: RandomU16s::new(stream),
            cut_card,
            cards,
            infinite,
            discards: 0,
            dealt: 0,
            picked: 0,
            ran_out: false,
            picks_singly: rules.penetration.is_some(),
            burn_cards: rules.burn_cards.into(),
            burned: 0,
            for_plays: Kept::new(&house.count, places),
            for_bets: has_side_count.then(|| Kept::new(&house.bet_count, places)),
        }
    }

    #[inline(always)]
    pub fn shuffle(&mut self) {
        (self.discards, self.dealt, self.picked, self.ran_out) = (0, 0, 0, false);
        if !self.picks_singly && self.pick_first_cards().is_some() {
            return;
        }
        self.pick_until((self.cut_card + AHEAD).min(self.cards.len()));
        self.burn_and_count();
    }

    #[inline(always)]
    fn burn_and_count(&mut self) {
        let burned = self.burn_cards;
        (self.discards, self.dealt, self.burned) = (burned, burned, burned);
        self.add_up_counts();
    }

    #[inline(always)]
    fn add_up_counts(&mut self) {
        self.for_plays.add_up(&self.cards, self.burned);
        if let Some(for_bets) = &mut self.for_bets {
            for_bets.add_up(&self.cards, self.burned);
        }
    }

    /// Exchanges the burned cards, and the one after the next `before`, with the last cards.
    #[cfg(test)]
    pub fn change_unseen(&mut self, before: usize) {
        let unseen = (0..self.burned).chain([self.dealt + before]);
        for (place, last) in unseen.zip((0..self.cards.len()).rev()) {
            self.cards.swap(place, last);
        }
        self.add_up_counts();
    }

    /// The cards, in the order that they now have.
    pub fn cards(&self) -> &[Card] {
        &self.cards
    }

    /// Shuffles for a game that owes nothing to those before it: from the `unshuffled` order, by
    /// these `draws` and then by the game's own stream.
    #[inline(always)]
    pub fn start_game(
        &mut self,
        game: u64,
        unshuffled: &[Card],
        draws: &[[u8; 2]; DRAWS_OF_A_ROUND],
    ) {
        self.random.start_game(game, draws);
        self.cards.copy_from_slice(unshuffled);
        self.shuffle();
    }

    /// Picks the same first cards as [`Self::pick_until`] would, with one test for all their draws.
    /// Does nothing if any might be rejected.
    #[inline(always)]
    fn pick_first_cards(&mut self) -> Option<()> {
        let cards = &mut self.cards[..];
        let size = Some(cards.len()).filter(|&size| size >= AHEAD && self.infinite.is_none())?;
        let halves: &[_; AHEAD] = self.random.ready().first_chunk()?;
        let products: [usize; AHEAD] = std::array::from_fn(|place| {
            usize::from(u16::from_le_bytes(halves[place])) * (size - place)
        });
        if products.iter().fold(false, |is_doubtful, product| {
            is_doubtful | (product & 0xffff < size)
        }) {
            return None;
        }
        for (place, product) in products.into_iter().enumerate() {
            cards.swap(place, place + (product >> 16));
        }
        self.random.skip(AHEAD);
        self.picked = AHEAD;
        Some(())
    }

    #[inline(always)]
    fn pick_until(&mut self, end: usize) {
        let (cards, places) = (&mut self.cards[..], self.picked..end);
        let size = cards.len();
        match &self.infinite {
            Some(deck) => self.random.below_each(
                places,
                |_| deck.len(),
                |place, pick| cards[place] = deck[pick],
            ),
            None => self.random.below_each(
                places,
                |place| size - place,
                |place, pick| cards.swap(place, place + pick),
            ),
        }
        self.picked = end;
    }

    /// Clears the table after a round. Every card on it has been seen by now.
    #[inline(always)]
    pub fn discard(&mut self) {
        self.discards = self.dealt;
    }

    /// The cards of the round so far.
    #[inline]
    pub fn table(&self) -> &[Card] {
        &self.cards[self.discards..self.dealt]
    }

    /// The burned cards, if no others have been dealt since the shuffle.
    #[inline]
    pub fn burned_if_fresh(&self) -> Option<&[Card]> {
        (self.dealt == self.burned).then(|| &self.cards[..self.burned])
    }

    /// Whether it is time to shuffle.
    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.dealt >= self.cut_card || self.ran_out
    }

    /// The row of the tables for the count that the next round's bet goes by.
    #[inline(always)]
    pub fn bet_row(&self) -> usize {
        let Kept { count, sums } = self.for_bets.as_ref().unwrap_or(&self.for_plays);
        count.row(count.at(sums[self.discards], self.discards - self.burned))
    }

    /// The count for a play, of the discards and of these cards of the round, less any `hole` card
    /// among them.
    #[inline(always)]
    pub fn count_with(&self, cards: &[Card], hole: Option<Card>) -> i32 {
        let Kept { count, sums } = &self.for_plays;
        let sum = sums[self.discards] + count.sum(cards);
        self.count_up_to(self.discards + cards.len(), sum, hole)
    }

    /// The same for all the cards on the table.
    pub fn count_now(&self, hole: Option<Card>) -> i32 {
        self.count_with(self.table(), hole)
    }

    /// The same for the next `cards` of a new round, unless they reach too far past the cut card.
    #[inline(always)]
    pub fn count_ahead(&self, cards: usize, hole: Option<Card>) -> Option<i32> {
        let end = self.dealt + cards;
        Some(self.count_up_to(end, *self.for_plays.sums.get(end)?, hole))
    }

    #[inline(always)]
    fn count_up_to(&self, end: usize, sum: i64, hole: Option<Card>) -> i32 {
        let count = self.for_plays.count;
        let seen = end - self.burned - usize::from(hole.is_some());
        count.at(sum - hole.map_or(0, |card| count.tag(card)), seen)
    }

    /// The next card. If the shoe is empty, the discards are shuffled to finish the round.
    #[inline(always)]
    pub fn draw(&mut self) -> Card {
        if self.dealt < self.picked {
            self.dealt += 1;
            return self.cards[self.dealt - 1];
        }
        if self.dealt == self.cards.len() {
            self.ran_out = true;
            if self.discards == 0 {
                return self.spare_card();
            }
            self.cards.rotate_left(self.discards);
            self.dealt -= self.discards;
            (self.discards, self.burned, self.picked) = (0, 0, self.dealt);
        }
        let card = self.upcoming(0).expect("the shoe is not empty");
        self.skip(1);
        card
    }

    /// A card from new decks, for a round that has every card of the shoe on the table. The rules
    /// leave enough for any one spot, but several spots can split their way through a small shoe.
    #[cold]
    fn spare_card(&mut self) -> Card {
        let (size, mut place) = (self.cards.len(), 0);
        self.random
            .below_each(0..1, |_| size, |_, pick| place = pick);
        self.cards[place]
    }

    /// The cards that come after the next `before`, if their order is settled. They are not dealt.
    #[inline(always)]
    pub fn ahead<const CARDS: usize>(&self, before: usize) -> Option<&[Card; CARDS]> {
        self.cards[..self.picked]
            .get(self.dealt + before..)?
            .first_chunk()
    }

    /// The card that comes after the next `before`, unless the shoe ends first. It is not dealt.
    #[inline(always)]
    pub fn upcoming(&mut self, before: usize) -> Option<Card> {
        let place = self.dealt + before;
        if (self.picked..self.cards.len()).contains(&place) {
            self.pick_until(place + 1);
        }
        self.cards.get(place).copied()
    }

    /// Deals cards that have been looked at.
    #[inline(always)]
    pub fn skip(&mut self, cards: usize) {
        self.dealt += cards;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::context::Context;
    use crate::games::blackjack::cards::Cards;
    use crate::games::blackjack::tests::house;

    #[test]
    fn an_empty_shoe_is_refilled_from_the_discards_alone() {
        let mut stream = Context::default().stream("test", 0);
        let house = house("decks = 1\npenetration = 1");
        let mut shoe = DealingShoe::new(&house, &mut stream);
        shoe.shuffle();
        let discards: Vec<Card> = (0..49).map(|_| shoe.draw()).collect();
        shoe.discard();
        let last: Vec<Card> = (0..3).map(|_| shoe.draw()).collect();
        let again: Vec<Card> = (0..49).map(|_| shoe.draw()).collect();
        assert_eq!(Cards::of(&again), Cards::of(&discards));
        assert_eq!(shoe.cards[..3], last);
        assert!(shoe.is_spent());
        let spare: Vec<Card> = (0..1300).map(|_| shoe.draw()).collect();
        let tens = spare.iter().filter(|&&card| card == Card::TEN).count();
        assert!((350..450).contains(&tens), "{tens}");
    }

    #[test]
    fn the_true_count_leaves_out_cards_that_are_not_seen() {
        let mut stream = Context::default().stream("test", 0);
        let house = house("decks = 2\npenetration = 1\nburn_cards = 3");
        let mut shoe = DealingShoe::new(&house, &mut stream);
        shoe.shuffle();
        let hi_lo =
            |card: &Card| [-1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, -1.0][card.index()];
        let mut running = 0.0;
        for round in 0..15 {
            let table: Vec<Card> = (0..4).map(|_| shoe.draw()).collect();
            let seen: f64 = running + table[..3].iter().map(hi_lo).sum::<f64>();
            let expected = (seen * 52.0 / f64::from(104 - 4 * round - 3)).floor();
            assert_eq!(f64::from(shoe.count_now(Some(table[3]))), expected);
            running += table.iter().map(hi_lo).sum::<f64>();
            shoe.discard();
        }
    }
}
