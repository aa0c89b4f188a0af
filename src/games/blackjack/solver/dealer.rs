//! The chances of the dealer's finishes, for many sets of cards that the player may hold.
//!
//! Every order of the same cards is equally likely. So the dealer's final hands are listed once,
//! as compositions, each with the number of orders in which it is reached from each start. A shoe
//! then costs one product for each composition, which all the starts share.

use crate::game::cpu::Cpu;
use crate::games::blackjack::cards::{Card, Cards, Shoe, VALUES};
use crate::games::blackjack::hands::HANDS;
use crate::games::blackjack::house::{Finish, House, Start};
use crate::games::common::vectors::on_narrow_vectors;
use fearless_simd::Simd;
use std::collections::HashMap;
use std::ops::Range;

/// The chance of each finish, by [`Finish::index`].
pub type Finishes = [f64; Finish::COUNT];

/// Shoes are worked on side by side, which the compiler turns into vector code.
const LANES: usize = 32;
type Lanes = [f64; LANES];

/// The dealer holds at most this many cards.
const LONGEST: usize = 22;

/// One composition on which the dealer stops.
#[derive(Debug)]
struct FinalHand {
    count: usize,
    /// How many of its groups of equal cards it shares with the composition before it.
    shared: usize,
    /// Its other groups, in [`Dealer::groups`].
    groups: Range<usize>,
    /// Its entries in [`Dealer::ways`].
    ways: Range<usize>,
}

#[derive(Debug)]
pub struct Dealer<'a> {
    cpu: Cpu,
    starts: &'a [Start],
    final_hands: Vec<FinalHand>,
    /// A card, and how many copies of it.
    groups: Vec<(Card, u8)>,
    /// A start and a finish, as one number, and in how many orders the one leads to the other.
    ways: Vec<(usize, f64)>,
}

impl<'a> Dealer<'a> {
    pub fn new(house: &House, starts: &'a [Start]) -> Self {
        let groups_of = |composition: Cards| -> Vec<(Card, u8)> {
            Card::all()
                .rev()
                .map(|card| (card, composition[card]))
                .filter(|group| group.1 > 0)
                .collect()
        };
        let mut compositions: Vec<_> = final_compositions(house, starts)
            .into_iter()
            .map(|(composition, ways)| (groups_of(composition), ways))
            .collect();
        compositions.sort_by(|a, b| a.0.cmp(&b.0));

        let cpu = Cpu::chosen().unwrap_or(Cpu::Scalar);
        let mut dealer = Self {
            cpu,
            starts,
            final_hands: Vec::new(),
            groups: Vec::new(),
            ways: Vec::new(),
        };
        let mut previous: &[(Card, u8)] = &[];
        for (groups, (finish, orders)) in &compositions {
            let shared = groups
                .iter()
                .zip(previous)
                .take_while(|(ours, theirs)| ours == theirs)
                .count();
            let (first_group, first_way) = (dealer.groups.len(), dealer.ways.len());
            dealer.groups.extend(&groups[shared..]);
            let reached = orders
                .iter()
                .enumerate()
                .filter(|&(_, &orders)| orders > 0.0);
            dealer.ways.extend(
                reached.map(|(start, &orders)| (start * Finish::COUNT + finish.index(), orders)),
            );
            dealer.final_hands.push(FinalHand {
                count: groups.iter().map(|group| usize::from(group.1)).sum(),
                shared,
                groups: first_group..dealer.groups.len(),
                ways: first_way..dealer.ways.len(),
            });
            previous = groups;
        }
        dealer
    }

    /// The same, with only the vector instructions that `cpu` allows.
    pub fn on(self, cpu: Cpu) -> Self {
        Self { cpu, ..self }
    }

    /// Calls `report` for each composition of `held` and each start that `shoe` can deal along with
    /// it, with their places and the dealer's finishes.
    pub fn finishes(
        &self,
        shoe: &Shoe,
        held: &[Cards],
        mut report: impl FnMut(usize, usize, &Finishes),
    ) {
        let mut sums = vec![[0.0; LANES]; self.starts.len() * Finish::COUNT];
        for (batch, compositions) in held.chunks(LANES).enumerate() {
            let shoes: [Shoe; LANES] =
                std::array::from_fn(|lane| shoe.without(&compositions[lane % compositions.len()]));
            sums.fill([0.0; LANES]);
            self.add_with_widest_vectors(&shoes, &mut sums);
            for (place, (start, sums)) in self
                .starts
                .iter()
                .zip(sums.chunks(Finish::COUNT))
                .enumerate()
            {
                for (lane, shoe) in shoes.iter().enumerate().take(compositions.len()) {
                    let dealt = shoe.chance_of(start.cards.iter().copied());
                    if dealt > 0.0 {
                        let (mut finishes, scale) = (Finishes::default(), dealt.recip());
                        finishes
                            .iter_mut()
                            .zip(sums)
                            .for_each(|(chance, sum)| *chance = sum[lane] * scale);
                        report(batch * LANES + lane, place, &finishes);
                    }
                }
            }
        }
    }

    /// The lanes never mix and no multiplication is fused, so the width changes no bit.
    fn add_with_widest_vectors(&self, shoes: &[Shoe; LANES], sums: &mut [Lanes]) {
        on_narrow_vectors!(
            self.cpu,
            |simd| self.add_on(simd, shoes, sums),
            self.add_final_hands(shoes, sums)
        );
    }

    fn add_on(&self, simd: impl Simd, shoes: &[Shoe; LANES], sums: &mut [Lanes]) {
        simd.vectorize(
            #[inline(always)]
            || self.add_final_hands(shoes, sums),
        );
    }

    /// Adds up the chance of dealing each start, in one order, and going on to each finish.
    #[inline(always)]
    fn add_final_hands(&self, shoes: &[Shoe; LANES], sums: &mut [Lanes]) {
        // The ways to pick so many copies of a card in order, and the chance of one order of so
        // many cards.
        let mut picks = [[[1.0; LANES]; LONGEST + 1]; VALUES];
        let mut one_order = [[1.0; LANES]; LONGEST + 1];
        for (lane, shoe) in shoes.iter().enumerate() {
            for drawn in 0..LONGEST {
                for (card, picks) in Card::all().zip(&mut picks) {
                    picks[drawn + 1][lane] =
                        picks[drawn][lane] * shoe.count(card, drawn as u8).max(0.0);
                }
                one_order[drawn + 1][lane] =
                    one_order[drawn][lane] / shoe.size(drawn as u8).max(1.0);
            }
        }
        let mut products = [[1.0; LANES]; VALUES + 1];
        for hand in &self.final_hands {
            let mut product = products[hand.shared];
            for (depth, &(card, copies)) in
                (hand.shared + 1..).zip(&self.groups[hand.groups.clone()])
            {
                multiply(&mut product, &picks[card.index()][usize::from(copies)]);
                products[depth] = product;
            }
            multiply(&mut product, &one_order[hand.count]);
            for &(cell, orders) in &self.ways[hand.ways.clone()] {
                for (sum, chance) in sums[cell].iter_mut().zip(&product) {
                    *sum += orders * chance;
                }
            }
        }
    }
}

#[inline(always)]
fn multiply(product: &mut Lanes, factors: &Lanes) {
    for (product, factor) in product.iter_mut().zip(factors) {
        *product *= factor;
    }
}

/// Each composition on which the dealer stops: its finish, and the orders that lead to it from each
/// start.
fn final_compositions(house: &House, starts: &[Start]) -> HashMap<Cards, (Finish, Vec<f64>)> {
    let add = |sums: &mut Vec<f64>, orders: &[f64]| {
        sums.resize(starts.len(), 0.0);
        sums.iter_mut()
            .zip(orders)
            .for_each(|(sum, orders)| *sum += orders);
    };
    let mut reached = vec![Vec::new(); HANDS.all.len()];
    for (place, start) in starts.iter().enumerate() {
        reached[start.hand] = (0..starts.len())
            .map(|other| f64::from(other == place))
            .collect();
    }
    let mut compositions = HashMap::new();
    for (id, hand) in HANDS.all.iter().enumerate() {
        let orders = std::mem::take(&mut reached[id]);
        if orders.is_empty() || !house.shoe.holds(&hand.cards) {
            continue;
        }
        if let Some(finish) = house.dealer_finish(id) {
            compositions.insert(hand.cards, (finish, orders));
            continue;
        }
        for card in Card::all() {
            let sums = match hand.draw(card) {
                Some(next) => &mut reached[next],
                None => {
                    let bust = (house.dealer_bust(hand, card), Vec::new());
                    &mut compositions
                        .entry(hand.cards.with(card, 1))
                        .or_insert(bust)
                        .1
                }
            };
            add(sums, &orders);
        }
    }
    compositions
}

/// What one bet on each of [`House::endings`] wins against each finish.
#[derive(Debug)]
pub struct Payoffs(Vec<Finishes>);

impl Payoffs {
    pub fn new(house: &House) -> Self {
        Self::of(house, |won| won)
    }

    /// The same, with 1 for a loss and 0 for anything else.
    pub fn losses(house: &House) -> Self {
        Self::of(house, |won| f64::from(won < 0.0))
    }

    fn of(house: &House, worth: impl Fn(f64) -> f64) -> Self {
        let payoffs = |&ending| {
            let mut payoffs = Finishes::default();
            Finish::all().for_each(|finish| {
                payoffs[finish.index()] = worth(house.in_bets(house.settle(ending, finish)))
            });
            payoffs
        };
        Self(house.endings.iter().map(payoffs).collect())
    }

    /// The value of standing with an ending.
    #[inline]
    pub fn value(&self, ending: usize, finishes: &Finishes) -> f64 {
        self.0[ending]
            .iter()
            .zip(finishes)
            .map(|(payoff, chance)| payoff * chance)
            .sum()
    }
}
