//! Builds a deal's hands from its tokens.

use super::hand::{DEALT, HAND_TILES, Hand};
use super::tile::Tile;

/// Fills in the four hands, and returns all their tiles together. Returns `None` if a token is not a tile or is a fifth
/// copy.
#[inline(always)]
pub fn hands(dealt: &[u8; DEALT], hands: &mut [Hand; 4]) -> Option<Hand> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has the feature that the function is compiled for.
        return unsafe { avx2::hands(dealt, hands) };
    }
    scalar(dealt, hands)
}

fn scalar(dealt: &[u8; DEALT], hands: &mut [Hand; 4]) -> Option<Hand> {
    for (hand, codes) in hands.iter_mut().zip(dealt.chunks(HAND_TILES)) {
        *hand = codes.iter().map(|&code| Tile::from_code_or_blank(code)).collect();
    }
    dealt.iter().try_fold(Hand::EMPTY, |all, &code| all.checked_plus(Tile::from_code(code)?))
}

/// The vector version. It has a lane for each seat, and counts tiles by adding their masks with a bitwise adder.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::must_cast;

    use super::{DEALT, HAND_TILES, Hand, Tile};
    use crate::games::sparrow::rules::{KINDS, SUITED};

    const FIRST_HONOR: usize = 27;
    const LAST_SUITED: Tile = Tile::from_index(FIRST_HONOR - 1);
    /// A suited tile's code is its [`Tile::bit_index`] plus this offset.
    const SUITED_BASE: u8 = LAST_SUITED.code() - LAST_SUITED.bit_index() as u8;
    /// Two tables for byte shuffles: the honors' codes and their bit indices. Both are indexed by the low four bits of
    /// the code, in which the honors all differ.
    const HONORS: [[[u8; 16]; 2]; 2] = {
        let mut codes = [0; 16];
        let mut bit_indices = [0; 16];
        let mut index = FIRST_HONOR;
        while index < KINDS {
            let tile = Tile::from_index(index);
            (codes[tile.code() as usize % 16], bit_indices[tile.code() as usize % 16]) =
                (tile.code(), tile.bit_index() as u8);
            index += 1;
        }
        [[codes; 2], [bit_indices; 2]]
    };

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn hands(dealt: &[u8; DEALT], hands: &mut [Hand; 4]) -> Option<Hand> {
        let (and, or, xor) =
            (|a, b| _mm256_and_si256(a, b), |a, b| _mm256_or_si256(a, b), |a, b| _mm256_xor_si256(a, b));
        let zero = _mm256_setzero_si256();
        let bytes = |byte: u8| _mm256_set1_epi8(byte as i8);
        // The bit indices of eight tiles of each seat. A token that is not a tile gets an index that no kind has.
        let bit_indices = |first: usize| {
            let seat = |seat: usize| bytemuck::pod_read_unaligned::<u64>(&dealt[seat * HAND_TILES + first..][..8]);
            let codes: __m256i = must_cast([seat(0), seat(1), seat(2), seat(3)]);
            let look_up = |table: usize| _mm256_shuffle_epi8(must_cast(HONORS[table]), codes);
            let suited = _mm256_subs_epu8(codes, bytes(SUITED_BASE));
            let is_past = _mm256_cmpgt_epi8(suited, bytes(LAST_SUITED.bit_index() as u8));
            or(_mm256_andnot_si256(is_past, suited), and(_mm256_cmpeq_epi8(look_up(0), codes), look_up(1)))
        };
        let front = bit_indices(0);
        let back = bit_indices(HAND_TILES - 8);
        let tile = |bit_indices, byte: i64| {
            let pick = _mm256_set_epi64x(!0xff | (byte + 8), !0xff | byte, !0xff | (byte + 8), !0xff | byte);
            [_mm256_sllv_epi64(_mm256_set1_epi64x(1), _mm256_shuffle_epi8(bit_indices, pick)), zero, zero, zero]
        };
        // A sum is four masks of kinds: the ones, twos and fours bit of each kind's count, and whether the count has
        // passed seven.
        let sum = |a: [__m256i; 4], b: [__m256i; 4]| {
            let add = |a, b, carry| (xor(xor(a, b), carry), or(and(a, b), and(xor(a, b), carry)));
            let (ones, carry) = add(a[0], b[0], zero);
            let (twos, carry) = add(a[1], b[1], carry);
            let (fours, carry) = add(a[2], b[2], carry);
            [ones, twos, fours, or(or(a[3], b[3]), carry)]
        };
        let pair = |bit_indices, byte| sum(tile(bit_indices, byte), tile(bit_indices, byte + 1));
        let per_seat =
            sum(sum(sum(pair(front, 0), pair(front, 2)), sum(pair(front, 4), pair(front, 6))), pair(back, 6));
        let swap = |plane| _mm256_shuffle_epi32::<0x4e>(plane);
        let halves = sum(per_seat, [swap(per_seat[0]), swap(per_seat[1]), swap(per_seat[2]), swap(per_seat[3])]);
        let swap = |plane| _mm256_permute4x64_epi64::<0x4e>(plane);
        let all = sum(halves, [swap(halves[0]), swap(halves[1]), swap(halves[2]), swap(halves[3])]);

        let masks = |[ones, twos, fours, _]: [__m256i; 4]| {
            [or(or(ones, twos), fours), or(twos, fours), or(and(ones, twos), fours), fours]
        };
        let [one, two, three, four] = masks(per_seat);
        let (low, high) = (|a, b| _mm256_unpacklo_epi64(a, b), |a, b| _mm256_unpackhi_epi64(a, b));
        for (seat, (a, b)) in
            [(low(one, two), low(three, four)), (high(one, two), high(three, four))].into_iter().enumerate()
        {
            hands[seat] = Hand::from_masks(must_cast(_mm256_permute2x128_si256::<0x20>(a, b)));
            hands[seat + 2] = Hand::from_masks(must_cast(_mm256_permute2x128_si256::<0x31>(a, b)));
        }
        let first = |plane| must_cast::<__m256i, [u64; 4]>(plane)[0];
        let [one, two, three, four] = masks(all);
        let fifths = or(all[3], and(all[2], or(all[0], all[1])));
        let kinds = SUITED | 0x7f << Tile::from_index(FIRST_HONOR).bit_index();
        (first(fifths) | first(one) & !kinds == 0).then_some(Hand::from_masks([
            first(one),
            first(two),
            first(three),
            first(four),
        ]))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn both(dealt: &[u8; DEALT]) -> [Option<(Hand, [Hand; 4])>; 2] {
        [hands, scalar].map(|count| {
            let mut each = [Hand::EMPTY; 4];
            count(dealt, &mut each).map(|all| (all, each))
        })
    }

    #[test]
    fn vector_and_scalar_agree_on_every_code_in_every_place() {
        for (place, code) in (0..DEALT).flat_map(|place| (0..=255).map(move |code| (place, code))) {
            let mut dealt = std::array::from_fn(|index| Tile::from_index(index % 34).code());
            dealt[place] = code;
            let [vector, scalar] = both(&dealt);
            assert_eq!((vector, vector.is_some()), (scalar, Tile::from_code(code).is_some()), "{place} {code}");
        }
    }

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn vector_and_scalar_agree(
            mut codes in Just(Tile::all().flat_map(|tile| [tile.code(); 4]).collect::<Vec<_>>()).prop_shuffle(),
            (at, count, step) in (0..DEALT, prop_oneof![0..6_usize, 0..=DEALT], 1..12_usize),
        ) {
            let repeated = codes[at];
            (0..count).for_each(|copy| codes[(at + copy * step) % DEALT] = repeated);
            let [vector, scalar] = both(codes.first_chunk().unwrap());
            prop_assert_eq!(vector, scalar);
        }
    }
}
