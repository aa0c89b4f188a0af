//! Each unit's own routines, against arithmetic on single lanes.

use super::bits::{bits_of, lanes_of, ones};
use super::pairs::Pairs;
use super::unit::{SEGMENT, Unit};
use super::{on_narrow_vectors, on_vectors};
use crate::game::cpu::Cpu;
use crate::game::stream::Stream;

fn assert_lanes_agree<U: Unit>(unit: U) {
    let mut stream = Stream::seeded(0);
    for _ in 0..50 {
        let entries: [u8; 128] = stream.next_bytes();
        let [a, b] = [(); 2].map(|()| unit.load(&stream.next_bytes::<64>()));
        let indices = a & unit.splat(127);
        let expected = U::bytes(&indices)
            .iter()
            .map(|&index| entries[usize::from(index)]);
        assert_eq!(
            U::bytes(&unit.look_up_far(&entries, indices)),
            Vec::from_iter(expected)
        );
        let column = |lane: usize| usize::from(U::bytes(&indices)[lane]) % SEGMENT;
        assert_eq!(
            U::bytes(&unit.look_up_wrapping(entries.first_chunk().unwrap(), indices)),
            Vec::from_iter((0..U::LANES).map(|lane| entries[column(lane)]))
        );
        let source = |lane| U::bytes(&b)[lane / SEGMENT * SEGMENT + column(lane)];
        assert_eq!(
            U::bytes(&unit.permute(b, indices & unit.splat(15))),
            Vec::from_iter((0..U::LANES).map(source))
        );
        assert!(unit.is_zero(unit.permute(b, unit.splat(-1))));
        assert_eq!(
            unit.sum(a),
            U::bytes(&a)
                .iter()
                .map(|&lane| u64::from(lane))
                .sum::<u64>()
        );

        let words = |lanes| {
            let pairs = U::bytes(&lanes).as_chunks().0.iter();
            Vec::from_iter(pairs.map(|&pair| u32::from(u16::from_le_bytes(pair))))
        };
        let expected = words(a)
            .into_iter()
            .zip(words(b))
            .map(|(a, b)| (a * b) >> 16);
        assert_eq!(
            words(unit.high_product_words(a, b)),
            Vec::from_iter(expected)
        );

        let (bytes, bits, mut list) = (stream.next_bytes(), stream.next_u64(), [0; 64]);
        let kept = (0..64)
            .filter(|lane| bits >> lane & 1 == 1)
            .map(|lane| bytes[lane]);
        let count = unit.compress(&bytes, bits, &mut list);
        assert_eq!(list[..count], Vec::from_iter(kept));

        let few = [(); 10].map(|()| unit.load(&stream.next_bytes::<64>()) & unit.splat(15));
        for others in (2..=few.len()).map(|end| &few[1..end]) {
            let is_among = |lane: usize| {
                (others.iter()).any(|other| U::bytes(other)[lane] == U::bytes(&few[0])[lane])
            };
            let count = |lane| U::bytes(&indices)[lane] + u8::from(is_among(lane));
            assert_eq!(
                U::bytes(&unit.count_among(indices, few[0], others)),
                Vec::from_iter((0..U::LANES).map(count))
            );
        }
    }
}

#[test]
fn every_unit_works_lane_by_lane() {
    for cpu in Cpu::available() {
        on_vectors!(cpu, |unit| assert_lanes_agree(unit), ());
        on_narrow_vectors!(cpu, |unit| assert_lanes_agree(Pairs(unit)), ());
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(unit) = super::wide::Avx512::<true>::new() {
        assert_lanes_agree(unit);
    }
}

#[test]
fn flags_become_bits_and_bits_become_lanes() {
    for bits in [0, 1, 1 << 63, 0x0f00_0000_00f0_1001, u64::MAX] {
        let lanes = Vec::from_iter((0..64).filter(|lane| bits >> lane & 1 == 1));
        let flags = std::array::from_fn(|lane| u8::MAX * u8::from(lanes.contains(&(lane as u16))));
        assert_eq!(bits_of(&flags), bits);
        let mut list = [0; 64];
        let count = lanes_of::<8>(bits, 0, &mut list);
        assert_eq!(list[..count], lanes);
        assert!(ones(bits).eq(lanes.into_iter().map(usize::from)));
    }
}
