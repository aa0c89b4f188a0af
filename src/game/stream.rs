//! Random streams. The way from bytes to numbers is ours, so that no upgrade of a crate moves it.

use super::chacha::{BATCH, BLOCK, Generator};
use super::cpu::Cpu;
use rand_chacha::rand_core::RngCore;
use std::convert::Infallible;

/// The key that all the blocks of one case and seed share.
pub(crate) type StreamKey = [u8; 32];

/// The key that is `true` in the identity of a paired case, and in no other. No rule's name has a
/// dot.
pub(crate) const PAIRED_KEY: &str = "game.paired";

/// The streams from this number on belong to single games, and those before it to blocks.
const FIRST_OF_A_GAME: u64 = 1 << 63;

/// A stream begins with a batch of this many bytes, since that of a single game seldom needs more.
const FIRST_BATCH: usize = 4 * BLOCK;

/// Whether the case with this identity is paired.
pub(crate) fn is_paired(identity: &str) -> bool {
    let has_the_key = |rules: serde_json::Value| rules.get(PAIRED_KEY).is_some();
    identity.contains(PAIRED_KEY) && serde_json::from_str(identity).is_ok_and(has_the_key)
}

/// The key of a case: a hash of the game, the seed and the rules that differ from their defaults.
/// Paired cases share a key, of the game and the seed alone.
pub(crate) fn stream_key(game: &str, seed: u64, identity: &str) -> StreamKey {
    if is_paired(identity) {
        return blake3::derive_key("playout paired key 1", format!("{game}\n{seed}").as_bytes());
    }
    blake3::derive_key(
        "playout stream key 1",
        format!("{game}\n{seed}\n{identity}").as_bytes(),
    )
}

/// A ChaCha8 stream of random bytes.
///
/// Its own methods give the same numbers for ever. It is also a generator for `rand` 0.9 and 0.10,
/// whose methods and distributions may change between versions, and a game's results with them.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Stream {
    /// The bytes from `used` on come next, and then the generator's.
    batch: [u8; BATCH],
    used: usize,
    generator: Generator,
    cpu: Cpu,
}

impl std::fmt::Debug for Stream {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut stream = f.debug_struct("Stream");
        stream
            .field("number", &self.generator.number)
            .field("bytes_drawn", &self.bytes_drawn())
            .finish_non_exhaustive()
    }
}

impl Stream {
    /// A stream for a unit test, which depends on `seed` alone.
    pub fn seeded(seed: u64) -> Self {
        Self::for_purpose("test", seed, 0)
    }

    #[inline]
    pub(crate) fn new(key: StreamKey, number: u64) -> Self {
        Self {
            batch: [0; BATCH],
            used: BATCH,
            generator: Generator {
                key,
                number,
                blocks: 0,
            },
            cpu: Cpu::Portable,
        }
    }

    /// The same bytes, made with the vectors of `cpu`.
    #[inline]
    pub(crate) fn on(mut self, cpu: Cpu) -> Self {
        self.cpu = cpu;
        self
    }

    pub(crate) fn for_purpose(purpose: &str, seed: u64, number: u64) -> Self {
        let key = blake3::derive_key(
            "playout purpose key 1",
            format!("{purpose}\n{seed}").as_bytes(),
        );
        Self::new(key, number)
    }

    /// The stream of the run's game number `game`, under this stream's key. It does not depend on
    /// what has been drawn from this one.
    #[must_use]
    pub fn of_game(&self, game: u64) -> Self {
        Self::new(self.generator.key, FIRST_OF_A_GAME | game).on(self.cpu)
    }

    pub(crate) fn bytes_drawn(&self) -> u64 {
        self.generator.blocks * BLOCK as u64 - (BATCH - self.used) as u64
    }

    /// Fills `bytes`. The stream advances by whole 32-bit words.
    #[inline]
    pub fn fill(&mut self, bytes: &mut [u8]) {
        match self.batch.get(self.used..self.used + bytes.len()) {
            Some(next) => {
                bytes.copy_from_slice(next);
                self.used += bytes.len().next_multiple_of(4);
            }
            None => self.fill_across_batches(bytes),
        }
    }

    #[inline(never)]
    fn fill_across_batches(&mut self, mut bytes: &mut [u8]) {
        while !bytes.is_empty() {
            if self.used == BATCH {
                let batches;
                (batches, bytes) = bytes.as_chunks_mut();
                for batch in batches {
                    self.generator.fill_batch(self.cpu, batch);
                }
                if bytes.is_empty() {
                    return;
                }
                self.refill();
            }
            let now;
            (now, bytes) = bytes.split_at_mut(bytes.len().min(BATCH - self.used));
            now.copy_from_slice(&self.batch[self.used..][..now.len()]);
            self.used += now.len().next_multiple_of(4);
        }
    }

    fn refill(&mut self) {
        if self.generator.blocks == 0 {
            self.used = BATCH - FIRST_BATCH;
            self.generator.fill(&mut self.batch[self.used..]);
        } else {
            self.used = 0;
            self.generator.fill_batch(self.cpu, &mut self.batch);
        }
    }

    /// The next `N` bytes, as [`Stream::fill`] gives them. No call copies them.
    #[inline(always)]
    pub(crate) fn next_bytes<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        match self.batch.get(self.used..).and_then(<[u8]>::first_chunk) {
            Some(next) => (bytes, self.used) = (*next, self.used + N.next_multiple_of(4)),
            None => {
                let mut across = bytes;
                self.fill_across_batches(&mut across);
                bytes = across;
            }
        }
        bytes
    }

    /// 32 random bits.
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        u32::from_le_bytes(self.next_bytes())
    }

    /// 64 random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        u64::from_le_bytes(self.next_bytes())
    }

    /// A number from 0 to `bound - 1`, with no bias at all (Lemire's method, with rejection).
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        debug_assert!(bound > 0);
        loop {
            let product = u64::from(self.next_u32()) * u64::from(bound);
            let fraction = product as u32;
            if fraction >= bound || fraction >= bound.wrapping_neg() % bound {
                return (product >> 32) as u32;
            }
        }
    }

    /// Puts `items` in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }

    /// An independent stream, keyed by the next 32 bytes of this one.
    #[must_use]
    pub fn split(&mut self) -> Self {
        Self::new(self.next_bytes(), 0).on(self.cpu)
    }
}

impl RngCore for Stream {
    #[inline]
    fn next_u32(&mut self) -> u32 {
        Self::next_u32(self)
    }

    #[inline]
    fn next_u64(&mut self) -> u64 {
        Self::next_u64(self)
    }

    #[inline]
    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.fill(bytes);
    }
}

impl rand_core::TryRng for Stream {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(Self::next_u32(self))
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(Self::next_u64(self))
    }

    #[inline]
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.fill(bytes);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generator_is_chacha8() {
        // The first bytes for a zero key and nonce, from the eSTREAM test vectors.
        let mut bytes = [0; 8];
        Stream::new([0; 32], 0).fill(&mut bytes);
        assert_eq!(bytes, [0x3e, 0x00, 0xef, 0x2f, 0x89, 0x5f, 0x40, 0xd6]);
    }

    #[test]
    fn any_mix_of_draws_gives_what_rand_chacha_gives() {
        use rand_chacha::rand_core::SeedableRng;
        for (seed, cpu) in (0..40).zip(Cpu::available().into_iter().cycle()) {
            let mut theirs = rand_chacha::ChaCha8Rng::from_seed([seed; 32]);
            theirs.set_stream(9);
            let mut ours = Stream::new([seed; 32], 9).on(cpu);
            let mut chooser = Stream::seeded(seed.into());
            for _ in 0..300 {
                match chooser.below(4) {
                    0 => assert_eq!(ours.next_u32(), theirs.next_u32()),
                    1 => assert_eq!(ours.next_u64(), theirs.next_u64()),
                    kind => {
                        let length = chooser.below(if kind == 2 { 70 } else { 3300 }) as usize;
                        let (mut found, mut expected) = (vec![0; length], vec![0; length]);
                        ours.fill(&mut found);
                        theirs.fill_bytes(&mut expected);
                        assert_eq!(found, expected);
                    }
                }
                assert_eq!(u128::from(ours.bytes_drawn()), 4 * theirs.get_word_pos());
            }
        }
    }

    #[test]
    fn a_bound_that_rounding_would_skew_is_uniform() {
        // Without rejection, multiples of three would come up half of the time.
        let mut stream = Stream::new([1; 32], 0);
        let multiples = (0..30_000)
            .filter(|_| stream.below(3 << 30).is_multiple_of(3))
            .count();
        assert!((9_700..10_300).contains(&multiples), "{multiples}");
    }
}
