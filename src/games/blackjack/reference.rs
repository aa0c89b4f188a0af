//! One round, played as the rules read. The fast kernel must agree with it, card for card.
//!
//! From the cards 10, 6, 2, 10, 9, the player holds 10 and 2 against an up card of 6, and the
//! second 10 is the hole card. The player stands, and the dealer draws the 9 and busts. The dealer
//! always takes a second card, and draws on only if some hand waits to be settled.
//!
//! With several spots, each gets a card in turn before the dealer's first and before the second.
//! Insurance and early surrender are decided once all are dealt. Then each spot is played in turn.

use super::cards::Card;
use super::classes::Suited;
use super::hands::{HANDS, HandId};
use super::house::{Chips, Ending, Finish, House, Origin};
use super::rules::faces::Face;
use super::rules::{MOST_HANDS, Surrender};
use super::shoe::DealingShoe;
use super::stakes::Stake;
use super::strategy::{Action, Options, Play, Strategy};
use super::wagers::Wager;

/// Where a round's cards come from.
pub trait Deals {
    fn draw(&mut self) -> Card;
    /// The count of every card dealt since the shuffle but the `hole` card.
    fn count(&self, hole: Option<Card>) -> i32;

    /// The round's cards so far, in their order, if they have ranks and suits.
    fn faces(&self) -> &[Face] {
        &[]
    }

    /// Hears that every card from now on is the dealer's.
    fn dealers_turn(&mut self) {}
}

impl Deals for DealingShoe<'_> {
    #[inline(always)]
    fn draw(&mut self) -> Card {
        self.draw()
    }

    fn count(&self, hole: Option<Card>) -> i32 {
        self.count_now(hole)
    }
}

/// A hand that has been played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Played {
    /// `None` for a bust, or a hand that is forfeited.
    pub ending: Option<Ending>,
    pub bets: Chips,
    /// How many of those bets are the house's.
    pub free: u8,
    /// Whether it was surrendered after a hit, a split or a double.
    pub is_forfeited: bool,
}

impl Played {
    const NOTHING: Self = Self {
        ending: None,
        bets: 0,
        free: 0,
        is_forfeited: false,
    };

    pub fn new(house: &House, hand: Option<HandId>, split: bool, doubled: bool) -> Self {
        let ending = hand.map(|hand| house.endings[house.ending(hand, split, doubled)]);
        Self {
            ending,
            bets: if doubled { 2 } else { 1 },
            ..Self::NOTHING
        }
    }

    pub fn at(house: &House, hand: Option<HandId>, split: bool, stake: Stake) -> Self {
        Self {
            bets: stake.bets.into(),
            free: stake.free,
            ..Self::new(house, hand, split, stake.is_doubled())
        }
    }

    pub fn forfeited(stake: Stake) -> Self {
        Self {
            bets: stake.bets.into(),
            is_forfeited: true,
            ..Self::NOTHING
        }
    }

    pub fn stake(&self) -> Stake {
        Stake {
            bets: self.bets as u8,
            free: self.free,
        }
    }

    /// Whether the dealer has to play on to settle it.
    pub fn waits_for_dealer(&self) -> bool {
        self.ending.is_some_and(|ending| !ending.is_automatic_win)
    }
}

/// A hand in play, and its class while a suited hand is open to it.
#[derive(Clone, Copy)]
struct Holding {
    hand: HandId,
    class: Option<HandId>,
}

impl Holding {
    /// What the house and a strategy know it by.
    #[inline]
    fn id(self) -> HandId {
        self.class.unwrap_or(self.hand)
    }

    /// The hand with one more card, unless that busts it.
    #[inline]
    fn draw(self, house: &House, shoe: &mut impl Deals) -> Option<Self> {
        let hand = HANDS[self.hand].draw(shoe.draw())?;
        let class = self
            .class
            .and_then(|class| house.classes.after(class, last_face(shoe)));
        Some(Self { hand, class })
    }
}

fn last_face(shoe: &impl Deals) -> Face {
    *shoe
        .faces()
        .last()
        .expect("a game with classes deals faces")
}

/// Who plays a spot.
#[derive(Clone, Copy, Debug)]
pub struct Holder<'a> {
    pub strategy: &'a Strategy,
    /// Whether the spot is the counter's, who alone insures and uses indices.
    pub counts: bool,
}

/// A betting spot, for one round.
#[derive(Debug)]
pub struct Spot<'a> {
    pub holder: Holder<'a>,
    /// What one initial bet won, once the round is over.
    pub won: Chips,
    cards: [Card; 2],
    /// The class of each of those cards alone, and of both.
    alone: [Option<HandId>; 2],
    class: Option<HandId>,
    surrenders: bool,
    hands: Hands,
}

impl<'a> Spot<'a> {
    #[inline]
    pub fn new(holder: Holder<'a>) -> Self {
        Self {
            holder,
            won: 0,
            cards: [Card::ACE; 2],
            alone: [None; 2],
            class: None,
            surrenders: false,
            hands: Hands::default(),
        }
    }

    #[inline]
    fn dealt(&self) -> Holding {
        Holding {
            hand: HANDS.dealt(&self.cards),
            class: self.class,
        }
    }

    /// What was bet on it, once the round is over.
    pub fn wager(&self) -> Wager {
        let hands = self.hands.played();
        let own = hands.iter().map(|hand| Chips::from(hand.stake().own()));
        Wager {
            bets: own.sum::<Chips>().max(1),
            is_resplit: hands.len() > 2,
        }
    }

    /// All that its holder's decisions left behind.
    #[cfg(test)]
    pub fn plays(&self) -> String {
        format!("{} {:?}", self.surrenders, self.hands.played())
    }
}

/// Plays a round with one spot, and returns what one initial bet wins.
pub fn round(house: &House, strategy: &Strategy, shoe: &mut impl Deals) -> Chips {
    let mut spots = [Spot::new(Holder {
        strategy,
        counts: true,
    })];
    play_spots(house, &mut spots, shoe);
    spots[0].won
}

/// Plays a round with these spots, which are new.
#[inline(always)]
pub fn play_spots<'a>(house: &'a House, spots: &mut [Spot<'a>], shoe: &mut impl Deals) {
    spots
        .iter_mut()
        .for_each(|spot| spot.cards[0] = shoe.draw());
    let up = shoe.draw();
    spots
        .iter_mut()
        .for_each(|spot| spot.cards[1] = shoe.draw());
    let hole = house.has_hole_card().then(|| shoe.draw());
    let insures = insures(house, up, || shoe.count(hole));

    let start = house.start_of(up, hole);
    let unsplit = house.unsplit_origin(&house.starts[start]);
    let no_cards = match house.classes.is_empty() {
        true => None,
        false => classify(house, start, spots, shoe.faces()),
    };
    let turn_of = |holder: Holder<'a>| Turn {
        house,
        plays: &holder.strategy[start],
        counts: holder.counts,
        unsplit,
        no_cards,
        up,
        hole,
    };
    let mut origin = unsplit;
    if house.rules.surrender == Surrender::Early {
        for spot in spots.iter_mut() {
            let action = turn_of(spot.holder).choose(spot.dealt(), origin, Stake::INITIAL, shoe);
            spot.surrenders = action == Action::Surrender;
        }
        origin = origin.without_surrender();
    }
    let is_blackjack = |two: [Card; 2]| HANDS[HANDS.dealt(&two)].is_natural();
    let peeks_blackjack = hole.is_some_and(|hole| is_blackjack([up, hole]));
    for spot in spots.iter_mut() {
        if !is_blackjack(spot.cards) && !spot.surrenders && !peeks_blackjack {
            turn_of(spot.holder).play(spot, origin, shoe);
        }
    }

    shoe.dealers_turn();
    let dealer = [up, hole.unwrap_or_else(|| shoe.draw())];
    let waits = |spot: &Spot<'_>| spot.hands.played().iter().any(Played::waits_for_dealer);
    let finish = play_dealer(house, HANDS.dealt(&dealer), spots.iter().any(waits), shoe);
    let dealer_has_blackjack = is_blackjack(dealer);
    for spot in spots {
        let won = if is_blackjack(spot.cards) {
            let suited = spot
                .class
                .map_or(Suited::NONE, |class| house.classes[class].fits);
            house.settle_suited_blackjack(suited, dealer_has_blackjack)
        } else if spot.surrenders {
            house.settle_surrender(dealer_has_blackjack)
        } else {
            settle(house, spot.hands.played(), finish)
        };
        // Insurance is half a bet, at 2 to 1.
        spot.won = match (insures && spot.holder.counts, dealer_has_blackjack) {
            (false, _) => won,
            (true, true) => won + house.bet,
            (true, false) => won - house.bet / 2,
        };
    }
}

/// Finds the classes of the spots' first cards among the round's `faces`, and returns that of a
/// hand with no cards.
fn classify(house: &House, start: usize, spots: &mut [Spot<'_>], faces: &[Face]) -> Option<HandId> {
    let (classes, up) = (&house.classes, spots.len());
    let no_cards = classes.first(house.starts[start].hand, faces[up])?;
    for (place, spot) in spots.iter_mut().enumerate() {
        let two = [faces[place], faces[up + 1 + place]];
        spot.alone = two.map(|face| classes.after(no_cards, face));
        spot.class = spot.alone[0].and_then(|class| classes.after(class, two[1]));
    }
    Some(no_cards)
}

/// How the dealer finishes from two cards. There may be no finish if no hand waits for one.
#[inline(always)]
pub fn play_dealer(
    house: &House,
    mut dealer: HandId,
    must_draw_on: bool,
    shoe: &mut impl Deals,
) -> Option<Finish> {
    while must_draw_on && house.dealer_finish(dealer).is_none() {
        let card = shoe.draw();
        match HANDS[dealer].draw(card) {
            Some(next) => dealer = next,
            None => return Some(house.dealer_bust(&HANDS[dealer], card)),
        }
    }
    house.dealer_finish(dealer)
}

/// Whether the counter takes insurance, at the `count` of the cards in sight.
#[inline(always)]
pub fn insures(house: &House, up: Card, count: impl FnOnce() -> i32) -> bool {
    let index = house.rules.insure_at;
    index.is_some_and(|index| up == Card::ACE && count() >= index)
}

/// What `hands` win. The dealer has no `finish` if none of them waited for it.
pub fn settle(house: &House, hands: &[Played], finish: Option<Finish>) -> Chips {
    if finish == Some(Finish::Blackjack) && house.blackjack_takes_one_bet() {
        let paid = |hand: &Played| {
            hand.ending
                .filter(|&ending| house.beats_blackjack(ending))
                .map(|ending| hand.bets * ending.pays)
        };
        // The initial bet is on the first hand.
        let taken = if hands.first().and_then(paid).is_some() {
            0
        } else {
            house.bet
        };
        return hands.iter().filter_map(paid).sum::<Chips>() - taken;
    }
    let one_bet = |hand: &Played| match (hand.ending, finish) {
        _ if hand.is_forfeited => house.settle_surrender(finish == Some(Finish::Blackjack)),
        (None, _) => -house.bet,
        (Some(ending), None) => ending.pays,
        (Some(ending), Some(finish)) => house.settle(ending, finish),
    };
    let won = |hand: &Played| match one_bet(hand) {
        lost @ ..0 => lost * Chips::from(hand.stake().own()),
        won => won * hand.bets,
    };
    hands.iter().map(won).sum()
}

/// One spot's turn to play.
pub struct Turn<'a> {
    house: &'a House,
    plays: &'a [Play],
    counts: bool,
    unsplit: Origin,
    /// The class of a hand with no cards.
    no_cards: Option<HandId>,
    up: Card,
    /// Only to be left out of the count.
    hole: Option<Card>,
}

impl<'a> Turn<'a> {
    /// The turn of a lone spot, in a game with no suited hands.
    pub fn alone(house: &'a House, strategy: &'a Strategy, up: Card, hole: Option<Card>) -> Self {
        let start = house.start_of(up, hole);
        Self {
            house,
            plays: &strategy[start],
            counts: true,
            unsplit: house.unsplit_origin(&house.starts[start]),
            no_cards: None,
            up,
            hole,
        }
    }

    /// Whether a pair of `card` is split at every count.
    pub fn splits(&self, card: Card) -> bool {
        let pair = HANDS.dealt(&[card, card]);
        self.fixed_choice(pair, self.unsplit, Stake::INITIAL) == Some(Action::Split)
    }

    /// The action for a hand with no class, unless an index has a say.
    pub fn fixed_choice(&self, hand: HandId, origin: Origin, stake: Stake) -> Option<Action> {
        let (play, options) = self.play_and_options(hand, origin, stake);
        (!self.heeds_the_count(hand, stake)).then(|| play.choose(options))
    }

    pub fn split_origin(&self, card: Card, may_resplit: bool) -> Origin {
        self.house
            .split_origin(card, may_resplit)
            .against(self.unsplit)
    }

    /// Indices have a say only on the initial bet.
    #[inline(always)]
    fn heeds_the_count(&self, hand: HandId, stake: Stake) -> bool {
        self.counts && self.house.indices.names(hand, self.up) && stake == Stake::INITIAL
    }

    #[inline(always)]
    fn play_and_options(&self, id: HandId, origin: Origin, stake: Stake) -> (Play, Options) {
        let house = self.house;
        let (mut play, options) = match stake {
            Stake::INITIAL => (self.plays[id], house.options(id, origin)),
            _ => (
                self.plays[house.play_place(stake, id)],
                house.options_at(id, origin, stake),
            ),
        };
        // A pair that was split is resplit whenever it may be, whatever is staked on it.
        if origin.is_split && !house.is_plain() {
            play = Play::of([Action::Split]).then(play.actions());
        }
        (play, options)
    }

    #[inline(always)]
    fn choose(&self, held: Holding, origin: Origin, stake: Stake, shoe: &impl Deals) -> Action {
        let (play, options) = self.play_and_options(held.id(), origin, stake);
        if self.heeds_the_count(held.hand, stake) {
            let (hand, count) = (&HANDS[held.hand], shoe.count(self.hole));
            return self
                .house
                .indices
                .decide(hand, self.up, options, play, count)
                .0;
        }
        play.choose(options)
    }

    /// Plays a spot whose first choice has this `origin`.
    #[inline(always)]
    fn play(&self, spot: &mut Spot<'_>, origin: Origin, shoe: &mut impl Deals) {
        let (hand, stake) = (spot.dealt(), Stake::INITIAL);
        match self.choose(hand, origin, stake, shoe) {
            Action::Surrender => spot.surrenders = true,
            Action::Split => self.split(spot, shoe),
            first => (spot.hands).push(self.play_out(hand, self.unsplit, stake, first, shoe)),
        }
    }

    /// Plays a hand to its end, from its first `action`.
    fn play_out(
        &self,
        mut hand: Holding,
        origin: Origin,
        mut stake: Stake,
        mut action: Action,
        shoe: &mut impl Deals,
    ) -> Played {
        let house = self.house;
        let played = |hand, stake| Played::at(house, hand, origin.is_split, stake);
        loop {
            match action {
                Action::Hit => {}
                Action::Double => stake = house.doubled(hand.id(), stake),
                Action::Surrender => return Played::forfeited(stake),
                _ => return played(Some(hand.id()), stake),
            }
            match hand.draw(house, shoe) {
                Some(next) => hand = next,
                None => return played(None, stake),
            }
            action = match stake.is_doubled() && house.is_plain() {
                true => Action::Stand,
                false => self.choose(hand, origin, stake, shoe),
            };
        }
    }

    /// Each hand is dealt its second card, and is resplit or played out, before the next gets one.
    /// A card that is split off begins the last hand.
    fn split(&self, spot: &mut Spot<'_>, shoe: &mut impl Deals) {
        let (house, card, hands) = (self.house, spot.cards[0], &mut spot.hands);
        let (mut classes, mut total) = ([None; MOST_HANDS as usize], 2);
        classes[..2].copy_from_slice(&spot.alone);
        while hands.count < total {
            let alone = Holding {
                hand: HANDS.dealt(&[card]),
                class: classes[hands.count],
            };
            let hand = alone.draw(house, shoe).expect("two cards cannot bust");
            let may_resplit = total < house.rules.most_hands(card).into();
            let origin = self.split_origin(card, may_resplit);
            let stake = match hands.count {
                0 => Stake::INITIAL,
                _ => house.split_stake(card),
            };
            match self.choose(hand, origin, stake, shoe) {
                Action::Split => {
                    let begin = |no_cards| house.classes.after(no_cards, last_face(shoe));
                    classes[total] = self.no_cards.and_then(begin);
                    total += 1;
                }
                first => hands.push(self.play_out(hand, origin, stake, first, shoe)),
            }
        }
    }
}

/// The hands of one spot.
#[derive(Debug)]
struct Hands {
    played: [Played; MOST_HANDS as usize],
    count: usize,
}

impl Default for Hands {
    fn default() -> Self {
        Self {
            played: [Played::NOTHING; _],
            count: 0,
        }
    }
}

impl Hands {
    fn push(&mut self, hand: Played) {
        self.played[self.count] = hand;
        self.count += 1;
    }

    fn played(&self) -> &[Played] {
        &self.played[..self.count]
    }
}
