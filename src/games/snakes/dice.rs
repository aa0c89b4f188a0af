//! The dice: the chance of each roll, and the way from random bytes to rolls.

use super::rules::Die;
use crate::base::error::{Error, Result};
use crate::game::stream::Stream;
use crate::games::common::rules::{decimal, within};
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

const HIGHEST_ROLL: usize = 10_000;
const MOST_DICE: usize = 100;
const MOST_LISTED_OUTCOMES: u128 = 1 << 17;

/// A byte holds this many tosses of a coin, and no more of a die with one side.
pub const MOST_ROLLS_IN_A_BYTE: u32 = 8;

/// Equal dice, rolled together and summed.
#[derive(Clone, Debug, PartialEq)]
pub struct Dice {
    /// For each face from 1 up, its weight and those of the faces below, in lowest terms.
    cumulative: Vec<u128>,
    /// The face of each equally likely outcome of one die, unless there are too many to list.
    listed_faces: Vec<u16>,
    count: usize,
    chances: Vec<(usize, f64)>,
    /// The rolls that each byte stands for, if the dice have at most 256 equally likely outcomes.
    byte_rolls: Option<Vec<Vec<u8>>>,
}

impl Dice {
    pub fn new(die: &Die, count: u64) -> Result<Self> {
        let weights = match die {
            Die::Sides(sides) => vec![1; within("die", *sides, 1..=HIGHEST_ROLL)?],
            Die::Weights(weights) if weights.len() > HIGHEST_ROLL => {
                return Err(too_high(weights.len()));
            }
            Die::Weights(weights) => whole_weights(weights)?,
        };
        let count = within("dice", count, 1..=MOST_DICE)?;
        if weights.len() * count > HIGHEST_ROLL {
            return Err(too_high(weights.len() * count));
        }
        let cumulative = weights.iter().scan(0, |sum, weight| {
            *sum += weight;
            Some(*sum)
        });
        let chances = chances_of_sums(&weights, count);
        let mut dice = Self {
            cumulative: cumulative.collect(),
            listed_faces: Vec::new(),
            count,
            chances,
            byte_rolls: None,
        };
        if dice.total_weight() <= MOST_LISTED_OUTCOMES {
            dice.listed_faces = (0..dice.total_weight())
                .map(|outcome| dice.face(outcome) as u16)
                .collect();
        }
        dice.byte_rolls = dice.share_out_bytes();
        Ok(dice)
    }

    pub fn sides(&self) -> usize {
        self.cumulative.len()
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The faces' weights in lowest terms, as text because they may need 128 bits.
    pub fn weights(&self) -> String {
        let below = std::iter::once(&0).chain(&self.cumulative);
        let weights = self
            .cumulative
            .iter()
            .zip(below)
            .map(|(sum, below)| (sum - below).to_string());
        weights.collect::<Vec<_>>().join(":")
    }

    /// The rolls that can come up, in rising order, each with its chance.
    pub fn chances(&self) -> &[(usize, f64)] {
        &self.chances
    }

    pub fn highest_roll(&self) -> usize {
        self.chances.last().map_or(0, |&(roll, _)| roll)
    }

    pub fn mean_roll(&self) -> f64 {
        self.chances
            .iter()
            .map(|&(roll, chance)| roll as f64 * chance)
            .sum()
    }

    /// The number of equally likely ways for the dice to fall, unless it is vast.
    pub fn outcomes(&self) -> Option<u128> {
        self.total_weight().checked_pow(self.count as u32)
    }

    /// For each byte, the rolls that it stands for, unless a roll needs more than a byte.
    pub fn byte_rolls(&self) -> Option<&[Vec<u8>]> {
        self.byte_rolls.as_deref()
    }

    /// Rolls the dice, one by one.
    #[inline]
    pub fn roll(&self, stream: &mut Stream) -> usize {
        if !self.listed_faces.is_empty() {
            let face = |_| {
                usize::from(
                    self.listed_faces[stream.below(self.listed_faces.len() as u32) as usize],
                )
            };
            return (0..self.count).map(face).sum();
        }
        let total = self.total_weight();
        let mut outcome = || match u32::try_from(total) {
            Ok(total) => stream.below(total).into(),
            Err(_) => loop {
                let bits = u128::from(stream.next_u64()) << 64 | u128::from(stream.next_u64());
                if bits >> total.leading_zeros() < total {
                    break bits >> total.leading_zeros();
                }
            },
        };
        (0..self.count).map(|_| self.face(outcome())).sum()
    }

    fn total_weight(&self) -> u128 {
        self.cumulative[self.sides() - 1]
    }

    /// Each face has as many outcomes as its weight.
    fn face(&self, outcome: u128) -> usize {
        1 + self.cumulative.partition_point(|&sum| sum <= outcome)
    }

    /// Gives the bytes out in whole sets of all the sequences of one length, longest first. For a
    /// common die, 216 bytes are three rolls, 36 are two, and 4 are rejected. How many rolls a byte
    /// holds says nothing about what they are, so there is no bias.
    fn share_out_bytes(&self) -> Option<Vec<Vec<u8>>> {
        let total_weight = self.total_weight();
        let outcomes = self.outcomes().filter(|&outcomes| outcomes <= 256)?;
        u8::try_from(self.highest_roll()).ok()?;
        let roll = |outcome: u128| {
            let face = |die: u32| self.face(outcome / total_weight.pow(die) % total_weight);
            (0..self.count as u32).map(face).sum::<usize>() as u8
        };
        let mut bytes = Vec::with_capacity(256);
        for length in (0..=MOST_ROLLS_IN_A_BYTE).rev() {
            let sequences = outcomes.pow(length);
            while bytes.len() as u128 + sequences <= 256 {
                let rolls = |sequence| {
                    (0..length).map(move |nth| roll(sequence / outcomes.pow(nth) % outcomes))
                };
                bytes.extend((0..sequences).map(|sequence| rolls(sequence).collect()));
            }
        }
        Some(bytes)
    }
}

fn too_high(roll: usize) -> Error {
    Error::rule("die", format!("the dice can roll {roll}"))
        .hint(format!("the highest roll may be {HIGHEST_ROLL}"))
}

/// Whole numbers in exactly the proportions of the decimals that were written.
fn whole_weights(weights: &[f64]) -> Result<Vec<u128>> {
    let refuse = |cause: &str, hint: &str| Error::rule("die", cause).hint(hint);
    if let Some(face) = weights.iter().position(|&weight| weight < 0.0) {
        let cause = format!("face {} of the die has a negative weight", face + 1);
        return Err(refuse(&cause, "a face that never comes up has weight 0"));
    }
    let decimals: Vec<BigRational> = weights.iter().map(|weight| decimal(weight.abs())).collect();
    let total: BigRational = decimals.iter().sum();
    if total.is_zero() {
        return Err(refuse(
            "no face of the die has any weight",
            "write weights such as [1, 1, 1, 1, 1, 2]",
        ));
    }
    let chances: Vec<BigRational> = decimals.iter().map(|weight| weight / &total).collect();
    let total_weight = chances
        .iter()
        .fold(BigInt::from(1), |total_weight, chance| {
            total_weight.lcm(chance.denom())
        });
    let whole = total_weight.to_u128().and_then(|_| {
        chances
            .iter()
            .map(|chance| (chance * &total_weight).to_u128())
            .collect()
    });
    whole.ok_or_else(|| {
        refuse(
            "the die's weights span more than 38 digits",
            "round the smallest ones",
        )
    })
}

fn chances_of_sums(weights: &[u128], count: usize) -> Vec<(usize, f64)> {
    let total = weights.iter().sum::<u128>() as f64;
    let mut sums = vec![1.0];
    for _ in 0..count {
        let mut with_one_more = vec![0.0; sums.len() + weights.len()];
        for (face, &weight) in (1..).zip(weights) {
            let chance = weight as f64 / total;
            with_one_more[face..]
                .iter_mut()
                .zip(&sums)
                .for_each(|(sum, before)| *sum += chance * before);
        }
        sums = with_one_more;
    }
    sums.into_iter()
        .enumerate()
        .filter(|&(_, chance)| chance > 0.0)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;

    fn biased(weights: &[f64]) -> Result<Dice> {
        Dice::new(&Die::Weights(weights.to_vec()), 1)
    }

    #[test]
    fn weights_are_read_as_exact_decimals() {
        assert_eq!(
            biased(&[0.1, 0.0, 0.25, 2.0]).unwrap().weights(),
            "2:0:5:40"
        );
        assert_eq!(biased(&[1.0 / 6.0; 6]), Dice::new(&Die::Sides(6), 1));
        for bad in [&[][..], &[0.0], &[1.0, -1.0], &[1e300, 1e-300]] {
            assert!(biased(bad).is_err(), "{bad:?}");
        }
    }

    #[test]
    fn bytes_of_one_length_hold_each_sequence_in_proportion_to_its_chance() {
        let fair = [
            (1, 3),
            (2, 1),
            (3, 2),
            (6, 1),
            (6, 2),
            (6, 3),
            (15, 1),
            (255, 1),
        ];
        let fair = fair.map(|(sides, count)| Dice::new(&Die::Sides(sides), count).unwrap());
        for dice in fair.into_iter().chain(biased(&[1.0, 0.0, 4.0])) {
            let bytes = dice.byte_rolls().unwrap();
            assert_eq!(bytes.len(), 256);
            let chances: BTreeMap<usize, f64> = dice.chances().iter().copied().collect();
            for rolls in bytes {
                let alike = bytes.iter().filter(|other| *other == rolls).count() as f64;
                let as_long = bytes
                    .iter()
                    .filter(|other| other.len() == rolls.len())
                    .count() as f64;
                let chance: f64 = rolls.iter().map(|&roll| chances[&roll.into()]).product();
                assert!(
                    (alike / as_long - chance).abs() < 1e-15,
                    "{rolls:?} of {}",
                    dice.weights()
                );
            }
        }
    }
}
