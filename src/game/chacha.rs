//! ChaCha8's bytes, in batches, from the widest vectors of a CPU path.
//!
//! `rand_chacha` defines them. It works on four blocks at a time, which leaves most of a wide core
//! idle. Here each vector holds one word of 8 or 16 blocks, and a transposition at the end puts the
//! words in their order.

use super::cpu::Cpu;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

/// The bytes in one of ChaCha's blocks.
pub const BLOCK: usize = 64;

/// The bytes in a batch.
pub const BATCH: usize = 16 * BLOCK;

/// A place in one of the streams of a key.
#[derive(Clone, Copy, Debug)]
pub struct Generator {
    pub key: [u8; 32],
    pub number: u64,
    /// The blocks given so far.
    pub blocks: u64,
}

impl Generator {
    /// Fills `bytes` with the next blocks, by `rand_chacha`.
    pub fn fill(&mut self, bytes: &mut [u8]) {
        let mut generator = ChaCha8Rng::from_seed(self.key);
        generator.set_stream(self.number);
        generator.set_word_pos(u128::from(self.blocks) * (BLOCK as u128 / 4));
        generator.fill_bytes(bytes);
        self.blocks += (bytes.len() / BLOCK) as u64;
    }

    /// The same for a whole batch, with the vectors of `cpu`.
    pub fn fill_batch(&mut self, cpu: Cpu, batch: &mut [u8; BATCH]) {
        match cpu {
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx512 | Cpu::Avx512Bw if is_x86_feature_detected!("avx512f") => {
                // SAFETY: the CPU has the function's target feature.
                unsafe { x86::sixteen_blocks(self.next_inputs(16), batch) }
            }
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx2 if is_x86_feature_detected!("avx2") => {
                for half in batch.as_chunks_mut().0 {
                    // SAFETY: the CPU has the function's target feature.
                    unsafe { x86::eight_blocks(self.next_inputs(8), half) }
                }
            }
            _ => self.fill(batch),
        }
    }

    /// The input of the next block, after which so many `blocks` count as given.
    #[cfg(target_arch = "x86_64")]
    fn next_inputs(&mut self, blocks: u64) -> [i32; 16] {
        let [first_half, second_half]: [[u8; 16]; 2] = bytemuck::cast(self.key);
        let place = bytemuck::cast([self.blocks, self.number]);
        self.blocks += blocks;
        bytemuck::cast([*b"expand 32-byte k", first_half, second_half, place])
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::BLOCK;
    use std::arch::x86_64::*;

    /// The low word of the block's number. The high one follows it.
    const COUNTER: usize = 12;

    /// The 16 words that follow from `$inputs`, as vectors. `$by_N` turns left by N bits.
    macro_rules! words {
        (
            $inputs:expr, $add:ident, $xor:ident, $by_16:expr, $by_12:expr, $by_8:expr, $by_7:expr
        ) => {{
            let mut x = $inputs;
            macro_rules! quarter_round {
                ($a:literal, $b:literal, $c:literal, $d:literal) => {
                    x[$a] = $add(x[$a], x[$b]);
                    x[$d] = $by_16($xor(x[$d], x[$a]));
                    x[$c] = $add(x[$c], x[$d]);
                    x[$b] = $by_12($xor(x[$b], x[$c]));
                    x[$a] = $add(x[$a], x[$b]);
                    x[$d] = $by_8($xor(x[$d], x[$a]));
                    x[$c] = $add(x[$c], x[$d]);
                    x[$b] = $by_7($xor(x[$b], x[$c]));
                };
            }
            for _ in 0..4 {
                quarter_round!(0, 4, 8, 12);
                quarter_round!(1, 5, 9, 13);
                quarter_round!(2, 6, 10, 14);
                quarter_round!(3, 7, 11, 15);
                quarter_round!(0, 5, 10, 15);
                quarter_round!(1, 6, 11, 12);
                quarter_round!(2, 7, 8, 13);
                quarter_round!(3, 4, 9, 14);
            }
            for (word, input) in x.iter_mut().zip($inputs) {
                *word = $add(*word, input);
            }
            x
        }};
    }

    /// Transposes each four vectors of `$words`, within every 128 bits.
    macro_rules! transpose_fours {
        ($words:expr, $low_32:ident, $high_32:ident, $low_64:ident, $high_64:ident) => {
            for four in $words.as_chunks_mut().0 {
                let [a, b, c, d] = *four;
                let (ab, cd) = (
                    [$low_32(a, b), $high_32(a, b)],
                    [$low_32(c, d), $high_32(c, d)],
                );
                *four = [
                    $low_64(ab[0], cd[0]),
                    $high_64(ab[0], cd[0]),
                    $low_64(ab[1], cd[1]),
                    $high_64(ab[1], cd[1]),
                ];
            }
        };
    }

    /// The two words of the numbers of `N` blocks, from that of `input` on.
    #[inline(always)]
    fn counters<const N: usize>(input: [i32; 16]) -> [[u32; N]; 2] {
        let (low, high) = (input[COUNTER] as u32, input[COUNTER + 1] as u32);
        let [mut lows, mut highs] = [[0; N]; 2];
        for (block, words) in (0..).zip(lows.iter_mut().zip(&mut highs)) {
            let (sum, carries) = low.overflowing_add(block);
            (*words.0, *words.1) = (sum, high + u32::from(carries));
        }
        [lows, highs]
    }

    #[target_feature(enable = "avx512f")]
    pub fn sixteen_blocks(input: [i32; 16], bytes: &mut [u8; 16 * BLOCK]) {
        let mut inputs = [_mm512_setzero_si512(); 16];
        for (vector, word) in inputs.iter_mut().zip(input) {
            *vector = _mm512_set1_epi32(word);
        }
        [inputs[COUNTER], inputs[COUNTER + 1]] = bytemuck::cast(counters::<16>(input));
        let mut words = words!(
            inputs,
            _mm512_add_epi32,
            _mm512_xor_si512,
            _mm512_rol_epi32::<16>,
            _mm512_rol_epi32::<12>,
            _mm512_rol_epi32::<8>,
            _mm512_rol_epi32::<7>
        );
        transpose_fours!(
            words,
            _mm512_unpacklo_epi32,
            _mm512_unpackhi_epi32,
            _mm512_unpacklo_epi64,
            _mm512_unpackhi_epi64
        );
        let even = |a, b| _mm512_shuffle_i32x4::<0b10_00_10_00>(a, b);
        let odd = |a, b| _mm512_shuffle_i32x4::<0b11_01_11_01>(a, b);
        let blocks = bytes.as_chunks_mut::<BLOCK>().0;
        for block in 0..4 {
            let [a, b, c, d] = [
                words[block],
                words[block + 4],
                words[block + 8],
                words[block + 12],
            ];
            let (ab, cd) = ([even(a, b), odd(a, b)], [even(c, d), odd(c, d)]);
            blocks[block] = bytemuck::cast(even(ab[0], cd[0]));
            blocks[block + 4] = bytemuck::cast(even(ab[1], cd[1]));
            blocks[block + 8] = bytemuck::cast(odd(ab[0], cd[0]));
            blocks[block + 12] = bytemuck::cast(odd(ab[1], cd[1]));
        }
    }

    /// The shuffle that turns each word left by so many `bytes`.
    const fn turning_bytes(bytes: usize) -> __m256i {
        let (mut sources, mut place) = ([0u8; 32], 0);
        while place < 32 {
            sources[place] = (place % 16 / 4 * 4 + (place + 4 - bytes) % 4) as u8;
            place += 1;
        }
        bytemuck::must_cast(sources)
    }

    #[target_feature(enable = "avx2")]
    pub fn eight_blocks(input: [i32; 16], bytes: &mut [u8; 8 * BLOCK]) {
        let mut inputs = [_mm256_setzero_si256(); 16];
        for (vector, word) in inputs.iter_mut().zip(input) {
            *vector = _mm256_set1_epi32(word);
        }
        [inputs[COUNTER], inputs[COUNTER + 1]] = bytemuck::cast(counters::<8>(input));
        // If the compiler could see these shuffles, it would make more of them.
        const SHUFFLES: [__m256i; 2] = [turning_bytes(2), turning_bytes(1)];
        let [by_16, by_8] = std::hint::black_box(&SHUFFLES);
        let rotate = |bits: i32| {
            let (left, right) = (_mm256_set1_epi32(bits), _mm256_set1_epi32(32 - bits));
            move |x| _mm256_or_si256(_mm256_sllv_epi32(x, left), _mm256_srlv_epi32(x, right))
        };
        let mut words = words!(
            inputs,
            _mm256_add_epi32,
            _mm256_xor_si256,
            |x| _mm256_shuffle_epi8(x, *by_16),
            rotate(12),
            |x| _mm256_shuffle_epi8(x, *by_8),
            rotate(7)
        );
        transpose_fours!(
            words,
            _mm256_unpacklo_epi32,
            _mm256_unpackhi_epi32,
            _mm256_unpacklo_epi64,
            _mm256_unpackhi_epi64
        );
        let halves = bytes.as_chunks_mut::<{ BLOCK / 2 }>().0;
        for half in 0..2 {
            for block in 0..4 {
                let (a, b) = (words[8 * half + block], words[8 * half + block + 4]);
                halves[2 * block + half] = bytemuck::cast(_mm256_permute2x128_si256::<0x20>(a, b));
                halves[2 * (block + 4) + half] =
                    bytemuck::cast(_mm256_permute2x128_si256::<0x31>(a, b));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_gives_the_same_batches_even_where_the_counter_carries() {
        for blocks in [0, 4, (1 << 32) - 21, (1 << 32) - 3, (7 << 32) - 16] {
            let start = Generator {
                key: std::array::from_fn(|place| 7 * place as u8),
                number: 0x8123_4567_89ab_cdef,
                blocks,
            };
            let mut expected = [[0; BATCH]; 2];
            start.clone().fill(expected.as_flattened_mut());
            for cpu in Cpu::available() {
                let (mut generator, mut batches) = (start, [[0; BATCH]; 2]);
                (batches.iter_mut()).for_each(|batch| generator.fill_batch(cpu, batch));
                assert!(batches == expected, "{cpu:?} from block {blocks}");
            }
        }
    }
}
