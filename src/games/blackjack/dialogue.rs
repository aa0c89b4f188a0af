//! An adviser: the value of each option of a hand.

use super::cards::{self, Card, Cards, Shoe};
use super::hands::{HANDS, HandId};
use super::house::{House, Start};
use super::rules::{HoleCard, Rules};
use super::solver::{Matchup, Outlook};
use crate::{Dialogue, Error, Result};

pub struct Adviser(pub House);

/// A hand, against the dealer's cards, with some others out of the shoe.
struct Question {
    cards: Vec<Card>,
    dealer: Vec<Card>,
    seen: Vec<Card>,
}

impl Dialogue for Adviser {
    fn greeting(&mut self) -> String {
        format!("I value each option of a hand, in initial bets.\n{}", self.help())
    }

    fn prompt(&self) -> String {
        "hand> ".to_owned()
    }

    fn answer(&mut self, line: &str) -> String {
        match line.trim().to_lowercase().as_str() {
            "" | "help" | "?" => self.help(),
            line => self
                .parse(line)
                .and_then(|question| self.advise(&question))
                .unwrap_or_else(|error| error.to_string()),
        }
    }
}

impl Adviser {
    fn dealer_shows(&self) -> usize {
        if self.0.rules.hole_card == HoleCard::Exposed { 2 } else { 1 }
    }

    fn help(&self) -> String {
        let dealer = if self.dealer_shows() == 2 { "10 7" } else { "10" };
        format!(
            "Type your cards and the dealer's, as in `10 6 vs {dealer}` or `A 7 vs {dealer} seen 5 5 K`; or `quit`."
        )
    }

    fn parse(&self, line: &str) -> Result<Question> {
        let mut parts = [Vec::new(), Vec::new(), Vec::new()];
        let mut part = 0;
        for word in line
            .split(|letter: char| letter.is_whitespace() || ",;+".contains(letter))
            .filter(|word| !word.is_empty())
        {
            match word {
                "vs" | "vs." | "v" | "against" => part = 1,
                "seen" => part = 2,
                _ => parts[part].extend(cards_in(word).ok_or_else(|| {
                    Error::input(format!("`{word}` is not a card: the cards are A, 2 to 10, T, J, Q and K"))
                        .hint(self.help())
                })?),
            }
        }
        let [mut cards, mut dealer, seen] = parts;
        if dealer.is_empty() {
            dealer = cards.split_off(cards.len().saturating_sub(self.dealer_shows()));
        }
        if cards.len() < 2 || dealer.len() != self.dealer_shows() {
            let shown =
                if self.dealer_shows() == 2 { "both of the dealer's" } else { "the dealer's up card" };
            return Err(
                Error::input(format!("I need two or more of your cards, and {shown}")).hint(self.help())
            );
        }
        Ok(Question { cards, dealer, seen })
    }

    /// The shoe that the round was dealt from.
    fn shoe(&self, question: &Question) -> Result<Shoe> {
        let take = |shoe: Shoe, &card: &Card| match shoe.holds(&Cards::of(&[card])) {
            true => Ok(shoe.less(card)),
            false => Err(Error::input(format!(
                "the shoe has only {} of the card {card}",
                self.0.shoe.count(card, 0)
            ))),
        };
        let shoe = question.seen.iter().try_fold(self.0.shoe, take)?;
        question.cards.iter().chain(&question.dealer).try_fold(shoe, take)?;
        Ok(shoe)
    }

    fn advise(&self, question: &Question) -> Result<String> {
        let house = &self.0;
        let shoe = self.shoe(question)?;
        let hand: HandId = HANDS.find(&question.cards).ok_or_else(|| Error::input("that hand is bust"))?;
        let pair = HANDS[hand].pair();
        let unsplit = Rules { max_hands: 1, ..house.rules.clone() };
        if pair.map_or(&unsplit, |_| &house.rules).check_lasts(&shoe).is_err() {
            return Err(Error::input("so many cards are seen that the shoe could run out in this round"));
        }
        let start: &Start =
            &house.starts[house.start_of(question.dealer[0], question.dealer.get(1).copied())];
        let matchups = Matchup::some(house, shoe, std::slice::from_ref(start), |card| Some(card) == pair);
        let worth = matchups[0].worth(&matchups[0].best_play(), hand);
        let outlook =
            Outlook::new(house, &worth, matchups[0].first.blackjack_chance(hand), HANDS[hand].is_natural());
        if outlook.ruled_out == 1.0 {
            return Ok("The dealer has a blackjack, so there is nothing to choose.".to_owned());
        }

        let held = &HANDS[hand];
        let kind = if held.is_soft() { "soft" } else { "hard" };
        let total =
            if held.is_natural() { "a blackjack".to_owned() } else { format!("{kind} {}", held.total) };
        let given = if outlook.ruled_out > 0.0 { ", given that the dealer has no blackjack" } else { "" };
        let mut lines =
            vec![format!("{} ({total}) against {}{given}:", cards::label(&question.cards), start.label())];
        for (place, action) in worth.ranking().actions().enumerate() {
            let value = outlook.value(worth.get(action).unwrap_or(f64::NAN));
            lines.push(format!(
                "  {:<10}{value:+.6}{}",
                action.name(),
                if place == 0 { "  best" } else { "" }
            ));
        }
        Ok(lines.join("\n"))
    }
}

/// One card, or several run together as in `A7`. A number such as `16` is a total, not two cards.
fn cards_in(word: &str) -> Option<Vec<Card>> {
    let letter = |letter: char| Card::parse(&letter.to_string()).filter(|_| letter != '1');
    Card::parse(word).map(|card| vec![card]).or_else(|| word.replace("10", "t").chars().map(letter).collect())
}
